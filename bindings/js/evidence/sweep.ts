import { ConfigError } from "../errors.js";
import type {
  Candidates,
  Constraints,
  Costs,
  SweepPlan,
  SweepReport,
  SweepRow,
  SweepTally,
} from "../generated/huncho.js";
import type { AnyHuncho } from "../huncho/huncho.js";
import { Frame } from "../journal/frame.js";
import { replay } from "../replay/replay.js";
import { checkRecords, deciderOf, type Records, Run } from "../replay/run.js";
import { numberOrNaN, plainCopy } from "../values.js";
import * as wasm from "../wasm/index.js";
import { writeTexts } from "../wasm/texts.js";
import type { Labels } from "./labels.js";
import { type TruthAtHand, withTruths } from "./truths.js";

export interface SweepGoal {
  /** Recommends the pair with the lowest cost for each decision. */
  readonly costs?: Costs | undefined;
  /** Recommends only among the pairs that meet these. */
  readonly constraints?: Constraints | undefined;
}

export interface SweepOptions<O extends string = string, T = TruthAtHand | Labels> extends SweepGoal {
  /** The outcome of exactly one clause, which must be numeric. */
  readonly outcome: O;
  readonly enter: Candidates;
  /** Without these, `exit` equals `enter`. */
  readonly exit?: Candidates | undefined;
  readonly labels?: T | undefined;
}

export interface Sweep extends Omit<SweepReport, "best" | "recommended"> {
  /** The row with the highest F1, then the fewest flaps. */
  best?: SweepRow;
  /** The row that best meets `costs` and `constraints`, if those are given and some row meets them. */
  recommended?: SweepRow;
}

/** The result is a promise only if the labels come from a store. */
interface Sweeping<Result> {
  <O extends string>(records: Records, huncho: AnyHuncho<O>, options: SweepOptions<NoInfer<O>, TruthAtHand>): Result;
  <O extends string>(
    records: Records,
    huncho: AnyHuncho<O>,
    options: SweepOptions<NoInfer<O>, Labels> & { labels: Labels },
  ): Promise<Result>;
  <O extends string>(
    records: Records,
    huncho: AnyHuncho<O>,
    options: SweepOptions<NoInfer<O>>,
  ): Result | Promise<Result>;
}

function candidatesIn(given: Candidates): Candidates {
  if (Array.isArray(given)) return Array.from(given, numberOrNaN);
  const { from, to, step } = (given ?? {}) as Partial<Record<string, unknown>>;
  return { from: numberOrNaN(from), to: numberOrNaN(to), step: numberOrNaN(step) };
}

const goalIn = ({ costs, constraints }: SweepGoal): string =>
  // As text, NaN is refused. As null it would mean "no constraint".
  JSON.stringify({ costs, constraints }, (_, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );

const ROW_FIELDS = 9;

function rowsIn(numbers: Float64Array, isScored: boolean): SweepRow[] {
  const rows: SweepRow[] = [];
  for (let at = 0; at < numbers.length; at += ROW_FIELDS) {
    const row = {
      enter: numbers[at],
      exit: numbers[at + 1],
      current: numbers[at + 2] === 1,
      n: numbers[at + 3],
      chosen: numbers[at + 4],
      flaps: numbers[at + 5],
    } as SweepRow;
    rows.push(
      isScored ? Object.assign(row, { precision: numbers[at + 6], recall: numbers[at + 7], f1: numbers[at + 8] }) : row,
    );
  }
  return rows;
}

function sweepOf(given: wasm.Report): Sweep {
  using report = given;
  const { rows: _, best, recommended, ...rest } = report.rest();
  const rows = rowsIn(report.rows(), rest.certainty !== undefined);
  const row = (index: number): SweepRow => rows[index] as SweepRow;
  return {
    rows,
    ...(best !== undefined && { best: row(best) }),
    ...(recommended !== undefined && { recommended: row(recommended) }),
    ...rest,
  };
}

function sweeping<Result>(resultOf: (fold: wasm.SweepFold, goal: string) => Result): Sweeping<Result> {
  return ((records: Records, huncho: AnyHuncho, options: SweepOptions): Result | Promise<Result> => {
    checkRecords(records, "sweep");
    const { policy } = deciderOf(huncho, "sweep").blueprint;
    const { outcome, enter, exit, labels } = options;
    const plan: SweepPlan = {
      outcome: plainCopy(outcome, 0),
      enter: candidatesIn(enter),
      ...(exit !== undefined && { exit: candidatesIn(exit) }),
    };
    const goal = goalIn(options);
    const newFold = (): wasm.SweepFold => new wasm.SweepFold(policy.outline, plan, goal, labels !== undefined);
    // So that a bad plan throws at once, even when the result is a promise.
    if (labels !== undefined) newFold().free();

    const finish = (truths: wasm.Truths): Result => {
      using fold = newFold();
      fold.reserve(records.length);
      using run = new Run(huncho.decider);
      run.fold(records, (feed) => void fold.push(feed, truths));
      const faulty =
        records instanceof Frame
          ? fold.finishFrame(truths, records.reader)
          : fold.finishList(truths, writeTexts(labels ? [...run.keys.keys()] : []));
      if (!faulty) return resultOf(fold, goal);
      replay(records, (huncho as AnyHuncho & { with(changes: object): AnyHuncho }).with({ [outcome]: faulty }));
      throw new ConfigError("sweep: a selector failed once and then did not; keep selectors pure");
    };
    return withTruths(records, labels, (record) => record?.huncho === policy.name, finish);
  }) as Sweeping<Result>;
}

/** Replays the records with each pair of thresholds for one clause, all in one pass. */
export const sweep: Sweeping<Sweep> = sweeping((fold, goal) => sweepOf(fold.report(goal) as wasm.Report));

/** As `sweep`, for one shard of a journal. The result is plain JSON, for `mergeSweeps`. */
export const sweepShard: Sweeping<SweepTally> = sweeping((fold) => fold.tally() as SweepTally);

/** Joins the sweeps of a journal's shards, which gives exactly the sweep of the whole. */
export function mergeSweeps([first, ...others]: readonly SweepTally[], goal: SweepGoal = {}): Sweep {
  if (!first) throw new ConfigError("mergeSweeps: there are no parts; give the result of sweepShard for each shard");
  return sweepOf(wasm.mergeSweeps(plainCopy(first, 5), plainCopy(others, 6), goalIn(goal)));
}
