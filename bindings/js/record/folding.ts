import type { ReplaySummary } from "../generated/huncho.js";
import type { AnyHuncho } from "../huncho/huncho.js";
import type { Reread } from "../journal/frame.js";
import { deciderOf, Run } from "../replay/run.js";
import * as wasm from "../wasm/index.js";
import { foldOf, foldReader } from "./fold.js";
import type { Recordable, RecordingReplayOptions } from "./subject.js";

/** The fold of either family, as a stream drives it. */
export interface Folding {
  fold(reader: wasm.JournalReader, reread: Reread): void;
  readonly rows: { indexes(): Uint32Array; steps(): Uint32Array };
  outcome(number: number): string;
  rewind(): void;
  summary(): ReplaySummary;
  free(): void;
}

export function hunchoFolding(huncho: AnyHuncho): Folding {
  const run = new Run(deciderOf(huncho, "replayJournal"));
  const rows = new wasm.ReplayFold(0);
  return {
    rows,
    fold: (reader) => run.foldReader({ reader }, (feed) => rows.push(feed)),
    outcome: (number) => run.outcomes()[number] as string,
    rewind() {
      run.feed.rewind();
      rows.forgetRows();
    },
    summary: () => rows.summary(run.feed),
    free() {
      run[Symbol.dispose]();
      rows.free();
    },
  };
}

export function recordingFolding(policy: Recordable, options: RecordingReplayOptions): Folding {
  const rows = foldOf(policy, options);
  return {
    rows,
    fold: (reader, reread) => foldReader(rows, reader, reread),
    outcome: (number) => rows.outcome(number),
    rewind: () => rows.rewind(),
    summary: () => rows.summary(),
    free: () => rows.free(),
  };
}
