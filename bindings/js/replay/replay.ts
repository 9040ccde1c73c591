import type { ReplaySummary, Via } from "../generated/huncho.js";
import type { AnyHuncho } from "../huncho/huncho.js";
import { Frame, itemAt } from "../journal/frame.js";
import type { JournalRecord } from "../journal/types.js";
import { VIAS } from "../policy/policy.js";
import * as wasm from "../wasm/index.js";
import { checkRecords, deciderOf, type Records, Run } from "./run.js";

/** What the policy would have decided for one record. */
export interface ReplayResult<O extends string = string> {
  readonly record: JournalRecord;
  readonly outcome: O;
  readonly via: Via;
  /** Whether `outcome` is not the recorded one. */
  readonly changed: boolean;
}

/** One of a key's records in a replay. */
export interface TimelineRow<O extends string = string> extends ReplayResult<O> {
  /** The record's place in the frame. */
  readonly index: number;
  /** The key's outcome before it in the replay, as `explain` takes it. */
  readonly previous: string | undefined;
}

export interface Replay<O extends string = string> extends ReplaySummary {
  results: ReplayResult<O>[];
}

export interface FrameReplay<O extends string = string> extends ReplaySummary {
  results: FrameResults<O>;
}

// A step is the core's `Step`: the outcome's number, then a bit for `changed`, then two for `via`.
export const outcomeNumber = (step: number): number => step >>> 3;
export const isChanged = (step: number): boolean => (step & 4) !== 0;
export const viaOf = (step: number): Via => VIAS[step & 3] as Via;

/** The results of a replay on a frame. A row is built when it is asked for, and its `record` when that is read. */
export class FrameResults<O extends string = string> implements Iterable<ReplayResult<O>> {
  readonly length: number;
  readonly #frame: Frame;
  readonly #indexes: Uint32Array;
  readonly #steps: Uint32Array;
  readonly #outcomes: readonly O[];

  /** @internal */
  constructor(frame: Frame, indexes: Uint32Array, steps: Uint32Array, outcomes: readonly O[]) {
    this.length = steps.length;
    this.#frame = frame;
    this.#indexes = indexes;
    this.#steps = steps;
    this.#outcomes = outcomes;
  }

  at(index: number): ReplayResult<O> | undefined {
    return itemAt(index, this.length, (at) => this.#row(at));
  }

  *[Symbol.iterator](): Iterator<ReplayResult<O>> {
    for (let at = 0; at < this.length; at++) yield this.#row(at);
  }

  /** Only the rows whose outcome changed. */
  *changes(): IterableIterator<ReplayResult<O>> {
    for (let at = 0; at < this.length; at++) if (isChanged(this.#steps[at] as number)) yield this.#row(at);
  }

  /** The places in the frame of the records whose outcome changed. */
  *changedIndexes(): IterableIterator<number> {
    for (let at = 0; at < this.length; at++)
      if (isChanged(this.#steps[at] as number)) yield this.#indexes[at] as number;
  }

  /** The row of the record at `index` in the frame, if that was replayed. */
  ofRecord(index: number): ReplayResult<O> | undefined {
    let [at, past] = [0, this.length];
    while (at < past) {
      const middle = (at + past) >> 1;
      if ((this.#indexes[middle] as number) < index) at = middle + 1;
      else past = middle;
    }
    return this.#indexes[at] === index ? this.#row(at) : undefined;
  }

  /** The rows with the key of the record at `index` in the frame: its own, and up to `reach` on either side. */
  timeline(index: number, reach = Number.POSITIVE_INFINITY): TimelineRow<O>[] {
    if (!this.ofRecord(index)) return [];
    const links = wasm.chainOf(this.#frame.reader, index);
    const own = links.findIndex((link) => link >>> 1 === index);
    const start = Math.max(own - Math.floor(reach), 0);
    return Array.from(links.subarray(start, own + reach + 1)).flatMap((link, offset) => {
      const row = this.ofRecord(link >>> 1);
      const before =
        link & 1 ? row?.record.previous : this.ofRecord((links[start + offset - 1] as number) >>> 1)?.outcome;
      return row ? [{ ...row, index: link >>> 1, previous: before ?? undefined }] : [];
    });
  }

  #row(at: number): ReplayResult<O> {
    const [frame, index, step] = [this.#frame, this.#indexes[at] as number, this.#steps[at] as number];
    let record: JournalRecord | undefined;
    return {
      get record() {
        record ??= frame.at(index) as JournalRecord;
        return record;
      },
      outcome: this.#outcomes[outcomeNumber(step)] as O,
      via: viaOf(step),
      changed: isChanged(step),
    };
  }
}

/** @internal */
export function listResults(
  records: readonly JournalRecord[],
  indexes: Uint32Array,
  steps: Uint32Array,
  outcomes: readonly string[],
): ReplayResult[] {
  const results = new Array<ReplayResult>(steps.length);
  for (let at = 0; at < steps.length; at++) {
    const step = steps[at] as number;
    const record = records[indexes[at] as number] as JournalRecord;
    results[at] = {
      record,
      outcome: outcomes[outcomeNumber(step)] as string,
      via: viaOf(step),
      changed: isChanged(step),
    };
  }
  return results;
}

/** Decides again each record that has the huncho's name, with its own policy. No model is called and nothing is stored. */
export function replay<O extends string>(records: readonly JournalRecord[], huncho: AnyHuncho<O>): Replay<O>;
export function replay<O extends string>(frame: Frame, huncho: AnyHuncho<O>): FrameReplay<O>;
export function replay<O extends string>(records: Records, huncho: AnyHuncho<O>): Replay<O> | FrameReplay<O>;
export function replay(records: Records, huncho: AnyHuncho): Replay | FrameReplay {
  checkRecords(records, "replay");
  using run = new Run(deciderOf(huncho, "replay"));
  using fold = new wasm.ReplayFold(records.length);
  run.fold(records, (feed) => fold.push(feed));
  const [summary, ...rows] = [fold.summary(run.feed), fold.indexes(), fold.steps(), run.outcomes()];
  return records instanceof Frame
    ? { results: new FrameResults(records, ...rows), ...summary }
    : { results: listResults(records, ...rows), ...summary };
}
