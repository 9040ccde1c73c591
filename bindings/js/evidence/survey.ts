// What a journal shows before anything is changed.
import { ConfigError } from "../errors.js";
import type { Histogram } from "../generated/huncho.js";
import type { AnyHuncho } from "../huncho/huncho.js";
import { Frame } from "../journal/frame.js";
import { loadPolicy } from "../policy/file.js";
import { replay } from "../record/replay.js";
import { checkRecords, deciderOf, type Records, Run } from "../replay/run.js";
import { countOrZero, described } from "../values.js";
import * as wasm from "../wasm/index.js";

export type { Histogram };

export interface HistogramOptions {
  /** The outcome of a numeric clause, or the clause's place in the policy's outline. */
  readonly clause: string | number;
  /** 50 by default. */
  readonly bins?: number | undefined;
}

/** How a numeric clause's values are spread over the huncho's records, whether or not the clause was reached. */
export function histogram(records: Records, huncho: AnyHuncho, { clause, bins = 50 }: HistogramOptions): Histogram {
  checkRecords(records, "histogram");
  const decider = deciderOf(huncho, "histogram");
  const { clauses } = huncho.policy.outline;
  const index = clauses.findIndex(({ outcome, thresholds }, at) => thresholds && (outcome === clause || at === clause));
  if (index < 0) throw decider.fault(`${JSON.stringify(clause)} is no numeric clause; give one's outcome or place`);
  using fold = new wasm.HistogramFold(index, countOrZero(bins));
  using run = new Run(decider);
  run.fold(records, (feed) => void fold.push(feed));
  return fold.histogram();
}

/**
 * A policy file to start from: the questions that the huncho's records answer, and for each outcome the selector and
 * thresholds that best account for it. By default, for the huncho with the most records.
 */
export function proposePolicy(frame: Frame, name?: string): string {
  if (!(frame instanceof Frame))
    throw new ConfigError(`proposePolicy: got ${described(frame)}; give a frame, as from openJournal()`);
  const text = wasm.proposePolicy(frame.reader, name === undefined ? undefined : String(name));
  // The fit does not check the answers. Replay does, and names the line of a bad one.
  replay(frame, loadPolicy(text));
  return text;
}
