import { ConfigError } from "../errors.js";
import type { Calibration, CalibrationPlan } from "../generated/huncho.js";
import { Frame } from "../journal/frame.js";
import type { JournalRecord } from "../journal/types.js";
import type { RawAnswer } from "../model/types.js";
import { checkRecords, type Records } from "../replay/run.js";
import { isObject, numberOrNaN, plainCopy } from "../values.js";
import * as wasm from "../wasm/index.js";
import type { Labels } from "./labels.js";
import { type TruthAtHand, withTruths } from "./truths.js";

export type { Calibration };

export interface CalibrateOptions<T = TruthAtHand | Labels> {
  /** The id of the question to score. */
  readonly question: string;
  /** For a choice or a score: the label or the level whose probability is scored. */
  readonly label?: string | number | undefined;
  /** What really happened. */
  readonly outcome: T;
  /** The number of bins in `reliability`, 10 by default. */
  readonly buckets?: number | undefined;
  /** Scores only the records of the huncho with this name. */
  readonly huncho?: string | undefined;
}

/** By the number of the core's `Kind`. */
const KINDS: readonly unknown[] = ["noul", "choice", "score"];

const answerIn = (record: JournalRecord | undefined, { question, huncho }: CalibrationPlan): RawAnswer | undefined =>
  huncho === undefined || record?.huncho === huncho ? record?.answers?.[question] : undefined;

/** Only a score's probabilities may be a list. */
function probabilityIn(answer: RawAnswer | undefined, label: string): unknown {
  if (answer?.type === "noul") return answer.noul;
  const listed: unknown = answer?.probabilities;
  const isUsable = isObject(listed) || (answer?.type === "score" && Array.isArray(listed));
  return isUsable ? (listed as Record<string, unknown>)[label] : undefined;
}

function calibrateList(records: readonly JournalRecord[], plan: CalibrationPlan, truths: wasm.Truths): Calibration {
  const [kinds, ps] = [new Int8Array(records.length), new Float64Array(records.length)];
  for (let index = 0; index < records.length; index++) {
    const answer = answerIn(records[index], plan);
    kinds[index] = KINDS.indexOf(answer?.type);
    ps[index] = numberOrNaN(probabilityIn(answer, plan.label ?? ""));
  }
  return wasm.calibrateColumns(plan, kinds, ps, truths);
}

/** Measures how well one probability matched what happened, in every record that answers the question. */
export function calibrate(records: Records, options: CalibrateOptions<TruthAtHand>): Calibration;
export function calibrate(records: Records, options: CalibrateOptions<Labels>): Promise<Calibration>;
export function calibrate(records: Records, options: CalibrateOptions): Calibration | Promise<Calibration>;
export function calibrate(
  records: Records,
  { question, label, outcome, buckets, huncho }: CalibrateOptions,
): Calibration | Promise<Calibration> {
  checkRecords(records, "calibrate");
  if (typeof question !== "string") throw new ConfigError("calibrate: there is no question; give its id as question");
  if (outcome === undefined)
    throw new ConfigError("calibrate: there is no truth to score against; give labels as outcome");
  const plan: CalibrationPlan = {
    question,
    label: label === undefined ? undefined : String(label),
    buckets: buckets === undefined ? undefined : numberOrNaN(buckets),
    huncho: plainCopy(huncho, 0),
  };
  wasm.checkCalibration(plan);
  const answersIt = (record: JournalRecord): boolean => KINDS.includes(answerIn(record, plan)?.type);
  return withTruths(records, outcome, answersIt, (truths) =>
    records instanceof Frame ? wasm.calibrateFrame(plan, records.reader, truths) : calibrateList(records, plan, truths),
  );
}
