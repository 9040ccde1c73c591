import type { Sheet } from "../answers/sheet.js";
import { ConfigError } from "../errors.js";
import type { Diagnostic, Explanation, Outline, Via } from "../generated/huncho.js";
import type { Questions } from "../model/types.js";
import { described, isObject } from "../values.js";
import * as wasm from "../wasm/index.js";
import { raw } from "../wasm/index.js";
import {
  checkedOutcome,
  declaredClause,
  type LiveClause,
  liveClause,
  reading,
  readingAhead,
  thresholdsIn,
} from "./clause.js";

/** Where a numeric clause enters, and down to where it holds. Without `exit` it has no hysteresis. */
export interface ClauseThresholds {
  readonly enter: number;
  readonly exit?: number | undefined;
}

/** New thresholds, by outcome. */
export type Retuning<O extends string> = {
  readonly [Outcome in O]?: { readonly enter?: number | undefined; readonly exit?: number | undefined } | undefined;
};

/** @internal By the number of the core's `Signal`, where a miss on every clause is the fallback. */
export const VIAS: readonly Via[] = ["else", "hold", "enter"];
const FAULT = 3;

const { signal } = raw;

/** @internal The questions that a policy's texts are checked against, and the file that it was read from. */
export interface Origin {
  readonly sheet?: Sheet | undefined;
  readonly source?: string;
}

/** An ordered list of clauses over answers of type `A`, which decides one of the outcomes `O`. Immutable and pure. */
export class Policy<A, O extends string = string> {
  readonly name: string;
  /** The name, outcomes and thresholds as plain data. */
  readonly outline: Readonly<Outline>;
  /** Those of its huncho or its file, if it has one. */
  readonly questions: Questions | undefined;
  /** @internal */
  readonly origin: Origin;
  /** @internal */
  readonly clauses: readonly LiveClause[];
  /** @internal The outcome of each clause, then the fallback. */
  readonly outcomes: readonly string[];

  /** @internal */
  constructor(outline: Outline, clauses: readonly LiveClause[], origin: Origin) {
    this.origin = origin;
    this.questions = origin.sheet?.questions;
    this.name = outline.name;
    this.outline = outline;
    this.clauses = clauses;
    this.outcomes = clauses.map(({ outcome }) => outcome).concat(outline.fallback ?? []);
  }

  /** Adds a clause that enters when `select` reaches `enter`, and then holds while it reaches `exit`. `select` may be text. */
  when<const N extends string>(
    select: ((answers: A) => number) | string,
    thresholds: ClauseThresholds,
    outcome: N,
  ): Policy<A, O | N>;
  /** Adds a clause that enters when `test` is true, and then holds while `exit` is true. */
  when<const N extends string>(
    test: ((answers: A) => boolean) | string,
    outcome: N,
    options?: { readonly exit?: ((answers: A) => boolean) | string | undefined },
  ): Policy<A, O | N>;
  when(read: unknown, second: unknown, third?: unknown): Policy<A, string> {
    return this.adding(read, second, third);
  }

  /** @internal `when`, for callers that have checked the types themselves. */
  adding(read: unknown, second: unknown, third: unknown): Policy<A, string> {
    const [clause, live] = declaredClause(this.name, [read, second, third], this.origin.sheet?.outlines);
    return new Policy(
      { ...this.outline, clauses: [...this.outline.clauses, clause] },
      [...this.clauses, live],
      this.origin,
    );
  }

  /** Sets the outcome for when no clause is active. */
  else<const N extends string>(outcome: N): Policy<A, O | N> {
    return new Policy({ ...this.outline, fallback: checkedOutcome(this.name, outcome) }, this.clauses, this.origin);
  }

  /** A copy with other thresholds for the numeric clauses of some outcomes. */
  with(changes: Retuning<O>): Policy<A, O> {
    const place = `policy ${JSON.stringify(this.name)}, with`;
    if (!isObject(changes))
      throw new ConfigError(`${place}: got ${described(changes)}; write with({ outcome: { enter: 0.9 } })`);
    let outline: Outline = this.outline;
    for (const [outcome, change] of Object.entries(changes)) {
      outline = wasm.retune(
        outline,
        outcome,
        thresholdsIn(change === undefined ? {} : change, `${place} ${JSON.stringify(outcome)}`),
      );
    }
    return new Policy(
      outline,
      outline.clauses.map((clause, index) => liveClause(clause, this.clauses[index] as LiveClause)),
      this.origin,
    );
  }

  /** The outcome of the first clause that enters or holds. The functions of later clauses do not run. */
  decide(answers: A, previous?: string | null): O {
    return this.outcomes[this.walk(answers, previous) >> 2] as O;
  }

  /** Decides, and says what each clause read and why it did or did not win. Later clauses are read too, if they can be. */
  explain(answers: A, previous?: string | null): Explanation & { outcome: O } {
    const readings: number[] = [];
    this.walk(answers, previous, readings);
    for (const clause of this.clauses.slice(readings.length))
      readings.push(readingAhead(clause, readings.length, answers));
    const held = typeof previous === "string" ? previous : undefined;
    return wasm.explainDecision(this.outline, Float64Array.from(readings), held) as Explanation & { outcome: O };
  }

  /** Finds clauses that can never win, and a missing `else`. A function is compared only with itself. */
  check(): Diagnostic[] {
    const reads = this.clauses.map(({ read }) => read);
    return wasm.checkPolicy(
      this.outline,
      this.origin.sheet?.outlines,
      Uint32Array.from(reads, (read) => reads.indexOf(read)),
      this.origin.source,
    );
  }

  /** @internal Gives the winner's place in `outcomes`, shifted past two bits that hold its place in `VIAS`. */
  walk(answers: A, previous: string | null | undefined, readings?: number[]): number {
    const { clauses } = this;
    let index = 0;
    for (; index < clauses.length; index++) {
      const clause = clauses[index] as LiveClause;
      const held = clause.outcome === previous;
      const value = reading(clause, index, answers, held);
      readings?.push(value);
      const found = signal(value, clause.enter, clause.exit, +held);
      if (found === FAULT) break;
      if (found) return (index << 2) | found;
    }
    if (index === clauses.length && index < this.outcomes.length) return index << 2;
    throw wasm.decisionError(this.outline, index);
  }
}

/** A policy with no clauses yet, over answers of type `A`. */
export function policy<A>(name: string): Policy<A, never> {
  if (typeof name !== "string") throw new ConfigError(`a name must be a string, not ${described(name)}`);
  return new Policy({ name, clauses: [] }, [], {});
}
