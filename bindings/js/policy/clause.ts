// Calls a clause's functions and checks what they return. The core judges the numbers.
import { ConfigError } from "../errors.js";
import type { Clause, QuestionOutline, Retune, Thresholds } from "../generated/huncho.js";
import { described, isObject, isThenable, numberOrNaN } from "../values.js";
import * as wasm from "../wasm/index.js";
import { textFunction } from "./text.js";

type Callback = (answers: never) => unknown;

export interface LiveClause {
  readonly outcome: string;
  readonly numeric: boolean;
  readonly enter: number;
  readonly exit: number;
  /** The selector or the test. */
  readonly read: Callback;
  /** A boolean clause's exit test. */
  readonly hold: Callback | undefined;
  /** Names the clause in a message. */
  readonly place: string;
}

// A boolean clause as one number, as the core's `test_reading` defines it.
export const ENTERS = 1;
export const HOLDS = 0.5;
const MISSES = 0;
const EXIT_FAILED = -1;

/** Every live clause is made here, so that all have one shape and the loops over them stay fast. */
export function liveClause(
  { outcome, thresholds }: Clause,
  { read, hold, place }: Pick<LiveClause, "read" | "hold" | "place">,
): LiveClause {
  const enter = thresholds?.enter ?? ENTERS;
  return {
    outcome,
    numeric: thresholds !== undefined,
    enter,
    exit: thresholds ? (thresholds.exit ?? enter) : HOLDS,
    read,
    hold,
    place,
  };
}

const placeOf = (policy: string, outcome: string): string =>
  `policy ${JSON.stringify(policy)}, clause ${JSON.stringify(outcome)}`;

const isReadable = (read: unknown): read is Callback | string => typeof read === "function" || typeof read === "string";

function callable(
  policy: string,
  clause: Clause,
  read: Callback | string,
  hold?: Callback | string,
  questions?: QuestionOutline[],
): LiveClause {
  const place = placeOf(policy, clause.outcome);
  const compiled = (given: Callback | string): Callback =>
    typeof given === "string" ? textFunction(given, clause.thresholds !== undefined, place, questions) : given;
  return liveClause(clause, { read: compiled(read), hold: hold === undefined ? undefined : compiled(hold), place });
}

/** A clause of a file, which the core has checked. */
export const clauseFromText = (policy: string, clause: Clause): LiveClause =>
  callable(policy, clause, clause.text?.read ?? "", clause.text?.hold);

/** Reads the arguments of either form of `when`. */
export function declaredClause(
  policy: string,
  [read, second, third]: readonly unknown[],
  questions: QuestionOutline[] | undefined,
): [Clause, LiveClause] {
  const isBoolean = typeof second === "string";
  const clause: Clause = { outcome: checkedOutcome(policy, isBoolean ? second : third) };
  const place = placeOf(policy, clause.outcome);
  const hold = isBoolean && third !== undefined ? (isObject(third) ? third.exit : null) : undefined;
  if (!isReadable(read) || !(hold === undefined || isReadable(hold))) {
    throw new ConfigError(
      `${place}: write when(select, { enter, exit }, outcome) or when(test, outcome, { exit: test })`,
    );
  }
  if (!isBoolean) clause.thresholds = { enter: Number.NaN, ...thresholdsIn(second, place) };
  if (typeof read === "string" && typeof hold !== "function")
    clause.text = { read, ...(hold !== undefined && { hold }) };
  wasm.checkClause(policy, clause);
  return [clause, callable(policy, clause, read, hold, questions)];
}

export function checkedOutcome(policy: string, outcome: unknown): string {
  if (typeof outcome === "string") return outcome;
  throw new ConfigError(`policy ${JSON.stringify(policy)}: an outcome must be a string, not ${described(outcome)}`);
}

/** Other keys are fine beside a threshold, as in a row of a sweep. Alone, they are a slip. */
export function thresholdsIn(given: unknown, place: string): Retune & Partial<Thresholds> {
  if (!isObject(given) || (Object.keys(given).length > 0 && !("enter" in given || "exit" in given))) {
    throw new ConfigError(`${place}: there are no thresholds; write them as { enter: 0.8, exit: 0.6 }`);
  }
  const { enter, exit } = given;
  return {
    ...(enter !== undefined && { enter: numberOrNaN(enter) }),
    ...(exit !== undefined && { exit: numberOrNaN(exit) }),
  };
}

function unusable(clause: LiveClause, result: unknown, wanted: string): ConfigError {
  // The mistake is reported here, and must not also end the process as an unhandled rejection.
  if (isThenable(result)) result.then(undefined, () => undefined);
  return new ConfigError(
    `${clause.place}: its function returned ${described(result)}; return ${wanted}, synchronously`,
  );
}

/** 1 if the test is true, 0 if it is false, and NaN if it gave NaN. */
function truth(clause: LiveClause, test: Callback, answers: unknown): number {
  const result = test(answers as never);
  if (typeof result === "boolean") return result ? 1 : 0;
  if (isThenable(result)) throw unusable(clause, result, "true or false");
  return Number.isNaN(result) ? Number.NaN : result ? 1 : 0;
}

/** Without the `+`, the engine would box the number on its way out of `select`. */
function asNumber(clause: LiveClause, result: unknown): number {
  if (typeof result === "number") return +result;
  throw unusable(clause, result, "a number");
}

/** The engine inlines a call that has met only one function, so each of the first clauses has a call of its own. */
function select(clause: LiveClause, position: number, answers: never): number {
  const { read } = clause;
  if (position === 0) return asNumber(clause, read(answers));
  if (position === 1) return asNumber(clause, read(answers));
  if (position === 2) return asNumber(clause, read(answers));
  if (position === 3) return asNumber(clause, read(answers));
  return asNumber(clause, read(answers));
}

/** The clause's value. A boolean clause's exit test runs only if it is `held`. */
export function reading(clause: LiveClause, position: number, answers: unknown, held: boolean): number {
  if (clause.numeric) return select(clause, position, answers as never);
  const { read, hold } = clause;
  const entering = truth(clause, read, answers);
  if (entering !== 0) return entering * ENTERS;
  return held && hold ? truth(clause, hold, answers) * HOLDS : MISSES;
}

/** Reads a clause before it is known whether it is reached or held, so a failure becomes a reading too. */
export function readingAhead(clause: LiveClause, position: number, answers: unknown): number {
  let value = Number.NaN;
  try {
    value = reading(clause, position, answers, false);
    if (value !== MISSES || !clause.hold) return value;
    value = EXIT_FAILED;
    const holding = truth(clause, clause.hold, answers);
    return Number.isNaN(holding) ? EXIT_FAILED : holding * HOLDS;
  } catch {
    return value;
  }
}
