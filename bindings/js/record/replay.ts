import type { Recording, RecordingSummary } from "../generated/huncho.js";
import { Frame } from "../journal/frame.js";
import type { JournalRecord } from "../journal/types.js";
import { type FrameReplay, FrameResults, listResults, type Replay, replay as replayHuncho } from "../replay/replay.js";
import { checkRecords } from "../replay/run.js";
import { MetricPolicy } from "../rules/loaded.js";
import { foldList, foldOf, foldReader } from "./fold.js";
import { type RecordingResult, type RecordingResults, RunResults } from "./results.js";
import {
  asHuncho,
  type Decides,
  isRecordable,
  type Recordable,
  type RecordingReplayOptions,
  recordedName,
} from "./subject.js";

/** A line of a journal, of any kind. */
export type AnyRecord = JournalRecord | Recording;

export interface RecordingReplay extends RecordingSummary {
  results: RecordingResult[];
}

export interface RecordingFrameReplay extends RecordingSummary {
  results: RecordingResults;
}

/** Decides again each record that has the policy's name. No model is called and nothing is stored. */
export function replay<O extends string>(records: readonly AnyRecord[], huncho: Decides<O>): Replay<O>;
export function replay<O extends string>(frame: Frame, huncho: Decides<O>): FrameReplay<O>;
export function replay<O extends string>(
  records: readonly AnyRecord[] | Frame,
  huncho: Decides<O>,
): Replay<O> | FrameReplay<O>;
export function replay(
  records: readonly AnyRecord[],
  policy: Recordable,
  options?: RecordingReplayOptions,
): RecordingReplay;
export function replay(frame: Frame, policy: Recordable, options?: RecordingReplayOptions): RecordingFrameReplay;
export function replay(
  records: readonly AnyRecord[] | Frame,
  policy: Recordable,
  options?: RecordingReplayOptions,
): RecordingReplay | RecordingFrameReplay;
export function replay(
  records: readonly AnyRecord[] | Frame,
  policy: Decides | Recordable,
  options?: RecordingReplayOptions,
): Replay | FrameReplay | RecordingReplay | RecordingFrameReplay;
export function replay(
  records: readonly AnyRecord[] | Frame,
  policy: Decides | Recordable,
  options: RecordingReplayOptions = {},
): unknown {
  const list = records as readonly JournalRecord[];
  if (!isRecordable(policy)) return replayHuncho(list, asHuncho(policy, "replay"));
  checkRecords(records, "replay");
  const settled = { ...options };
  const newFold = () => foldOf(policy, settled);
  using fold = newFold();
  if (records instanceof Frame) foldReader(fold, records.reader, records.reread);
  else foldList(fold, records, recordedName(policy, settled));
  const [summary, ...rows] = [fold.summary(), fold.indexes(), fold.steps(), fold.outcomes()];
  if (!(records instanceof Frame)) return { results: listResults(list, ...rows), ...summary };
  const isRun = policy instanceof MetricPolicy;
  return {
    results: isRun ? new RunResults(newFold, records, ...rows) : new FrameResults(records, ...rows),
    ...summary,
  };
}
