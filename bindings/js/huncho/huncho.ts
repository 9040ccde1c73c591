import { Sheet } from "../answers/sheet.js";
import type { Answers } from "../answers/types.js";
import { ConfigError } from "../errors.js";
import type { Diagnostic, Outline } from "../generated/huncho.js";
import type { Questions, State } from "../model/types.js";
import { type ClauseThresholds, Policy, policy, type Retuning } from "../policy/policy.js";
import { described, isObject } from "../values.js";
import { type Blueprint, Decider } from "./decider.js";
import type { Child, DecideOptions, Decision, Evaluation, HunchoOptions } from "./types.js";

type OutcomeOf<C> = C extends {
  decide(input: never, options: never): Promise<{ readonly outcome: infer O extends string }>;
}
  ? O
  : never;

/** Any huncho whose own outcomes are `O`, whatever its input, questions and branches. */
export interface AnyHuncho<O extends string = string> {
  readonly name: string;
  readonly questions: Questions | undefined;
  readonly policy: { readonly outline: Readonly<Outline>; decide(answers: never): O };
  /** @internal */
  readonly decider: Decider;
}

type Branches<I, O extends string> = { readonly [Outcome in O]?: Child<I> | Child<State> | null };

/**
 * Asks a model about an input `I`, and decides one of its own outcomes `O` or, with its branches, one of `D`.
 * Each builder method returns a new huncho, with an empty memory.
 */
export class Huncho<
  I = State,
  Q extends Questions = Questions,
  O extends string = never,
  Branched extends boolean = false,
  D extends string = O,
> {
  readonly name: string;
  /** Undefined until `ask`. */
  readonly questions: Q | undefined;
  readonly policy: Policy<Answers<Q>, O>;
  /** @internal */
  readonly decider: Decider;

  /** @internal */
  constructor(blueprint: Blueprint) {
    this.name = blueprint.policy.name;
    this.questions = blueprint.policy.questions as Q | undefined;
    this.policy = blueprint.policy as unknown as Policy<Answers<Q>, O>;
    this.decider = new Decider(blueprint);
  }

  /** Sets how an input becomes what the model is shown. It must come before `branch`. */
  shape<J>(shape: Branched extends true ? never : (input: J) => State): Huncho<J, Q, O, Branched, D> {
    if (this.decider.blueprint.branches.size > 0)
      throw this.decider.fault("shape() comes after branch(); call it before");
    if (typeof shape !== "function") throw this.decider.fault(`shape() got ${described(shape)}; give a function`);
    return rebuilt(this.decider, { shape });
  }

  /** Sets the questions, and drops any clauses and branches. */
  ask<const N extends Questions>(questions: N): Huncho<I, N> {
    return rebuilt(this.decider, {
      policy: new Policy({ name: this.name, clauses: [] }, [], { sheet: new Sheet(questions) }),
      branches: new Map(),
      speculative: false,
    });
  }

  /** Adds a clause that enters when `select` reaches `enter`, and then holds while it reaches `exit`. `select` may be text. */
  when<const N extends string>(
    select: ((answers: Answers<Q>) => number) | string,
    thresholds: ClauseThresholds,
    outcome: N,
  ): Huncho<I, Q, O | N, Branched, D | N>;
  /** Adds a clause that enters when `test` is true, and then holds while `exit` is true. */
  when<const N extends string>(
    test: ((answers: Answers<Q>) => boolean) | string,
    outcome: N,
    options?: { readonly exit?: ((answers: Answers<Q>) => boolean) | string | undefined },
  ): Huncho<I, Q, O | N, Branched, D | N>;
  when(read: unknown, second: unknown, third?: unknown): unknown {
    return rebuilt(this.decider, { policy: this.decider.blueprint.policy.adding(read, second, third) });
  }

  /** Sets the outcome for when no clause is active. */
  else<const N extends string>(outcome: N): Huncho<I, Q, O | N, Branched, D | N> {
    return rebuilt(this.decider, { policy: this.decider.blueprint.policy.else(outcome) });
  }

  /** A copy with other thresholds for the numeric clauses of some of its own outcomes. */
  with(changes: Retuning<O>): Huncho<I, Q, O, Branched, D> {
    return rebuilt(this.decider, { policy: this.decider.blueprint.policy.with(changes as Retuning<string>) });
  }

  /** Hands some outcomes on to children. If `speculative`, their questions are asked in this huncho's model call. */
  branch<const B extends Branches<I, O>>(
    children: B & Record<Exclude<keyof B, O>, never>,
    { speculative = false }: { readonly speculative?: boolean | undefined } = {},
  ): Huncho<I, Q, O, true, O | OutcomeOf<B[keyof B]>> {
    if (!isObject(children))
      throw this.decider.fault(`branch() got ${described(children)}; give an object of outcome to child`);
    const branches = new Map<string, Decider | Child | null>();
    for (const [outcome, child] of Object.entries<Child | null | undefined>(children)) {
      if (child && typeof child.decide !== "function") {
        throw this.decider.fault(`the branch ${JSON.stringify(outcome)} is ${described(child)}; give a huncho or null`);
      }
      branches.set(outcome, child instanceof Huncho ? child.decider : (child ?? null));
    }
    return rebuilt(this.decider, { branches, speculative });
  }

  /** Finds clauses that can never win, and a missing `else`. */
  check(): Diagnostic[] {
    return this.policy.check();
  }

  /** Asks its own questions and decides nothing. Nothing is remembered or recorded. */
  evaluate(input: I): Promise<Evaluation<Q>> {
    return this.decider.evaluate(input) as Promise<Evaluation<Q>>;
  }

  /** Asks the model, decides, and resolves once the decision is in the journal. */
  decide(input: I, options?: DecideOptions): Promise<Decision<Q, D>> {
    return this.decider.decide(input, options) as Promise<Decision<Q, D>>;
  }
}

/** The builder's signatures say what the new huncho's type is. */
function rebuilt<H>({ blueprint }: Decider, changes: Partial<Blueprint>): H {
  return new Huncho({ ...blueprint, ...changes }) as H;
}

/** Starts a huncho. Its `name` marks its records in a journal. */
export function huncho(name: string, options: HunchoOptions): Huncho {
  const { model, journal, onDecision, memory } = options ?? {};
  const fault = (message: string): ConfigError => new ConfigError(`huncho ${JSON.stringify(name)}: ${message}`);
  if (typeof model?.evaluate !== "function")
    throw fault("it has no model; pass one as { model }, such as jev() or scriptedModel(…).model");
  if (journal && typeof journal.write !== "function")
    throw fault("the journal has no write(); pass one such as fileJournal(path)");
  if (memory !== undefined && !(Number.isInteger(memory) && memory >= 0))
    throw fault(`memory is ${String(memory)}; give a whole number of keys, 0 or more`);
  return new Huncho({
    options: { model, journal, onDecision, memory },
    policy: policy(name),
    shape: undefined,
    branches: new Map(),
    speculative: false,
  });
}
