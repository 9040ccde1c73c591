import type { Recording, RecordingSummary, Via } from "../generated/huncho.js";
import { Frame } from "../journal/frame.js";
import type { JournalRecord } from "../journal/types.js";
import { type FrameReplay, FrameResults, listResults, type Replay, replay as replayHuncho } from "../replay/replay.js";
import { checkRecords } from "../replay/run.js";
import { freeing, type wasm } from "../wasm/index.js";
import { byteSlots } from "../wasm/slots.js";
import {
  asHuncho,
  type Decides,
  foldOf,
  foldReader,
  isRecordable,
  type Recordable,
  type RecordingReplayOptions,
  recordedName,
} from "./subject.js";

/** A line of a journal, of any kind. */
export type AnyRecord = JournalRecord | Recording;

/** What a table, rules, a net or a supervisor would have done for one record. */
export interface RecordingResult {
  readonly record: Recording;
  readonly outcome: string;
  /** `enter` if a rule or a transition had a part in it. */
  readonly via: Via;
  /** Whether `outcome` is not the recorded one. */
  readonly changed: boolean;
}

export interface RecordingReplay extends RecordingSummary {
  results: RecordingResult[];
}

export interface RecordingFrameReplay extends RecordingSummary {
  /** A row is built when it is asked for, and its `record` when that is read. */
  results: Iterable<RecordingResult> & {
    readonly length: number;
    at(index: number): RecordingResult | undefined;
    changes(): IterableIterator<RecordingResult>;
    changedIndexes(): IterableIterator<number>;
    ofRecord(index: number): RecordingResult | undefined;
    timeline(index: number, reach?: number): (RecordingResult & { readonly index: number })[];
  };
}

const encoder = new TextEncoder();

function foldList(fold: wasm.RecordingFold, records: readonly AnyRecord[], name: string): void {
  for (let index = 0; index < records.length; index++) {
    const record = records[index];
    if (typeof record?.huncho === "string" && record.huncho !== name) continue;
    const json = JSON.stringify(record) ?? "";
    fold.push(index, encoder.encodeInto(json, byteSlots(3 * json.length)).written);
  }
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
  if (!isRecordable(policy)) return replayHuncho(list, asHuncho(policy));
  checkRecords(records, "replay");
  return freeing(foldOf(policy, options), (fold) => {
    if (records instanceof Frame) foldReader(fold, records.reader, records.reread);
    else foldList(fold, records, recordedName(policy, options));
    const rows = [fold.indexes(), fold.steps(), fold.outcomes()] as const;
    const results = records instanceof Frame ? new FrameResults(records, ...rows) : listResults(list, ...rows);
    return { results, ...fold.summary() };
  });
}
