import type { Answers } from "../answers/types.js";
import type { Via } from "../generated/huncho.js";
import type { Journal } from "../journal/types.js";
import type { Model, Questions, RawAnswer, State, Usage } from "../model/types.js";

export interface HunchoOptions {
  readonly model: Model;
  /** Where each decision is recorded before `decide` resolves. */
  readonly journal?: Journal | undefined;
  /** Called with each decision, and not awaited. If it fails, that goes to `console.error`. */
  readonly onDecision?: ((decision: Decision) => unknown) | undefined;
  /** How many keys' outcomes to remember: 10,000 by default, and none with 0. */
  readonly memory?: number | undefined;
}

export interface DecideOptions {
  /** What the decision is about. Holds are kept, and calls run in order, by key. `"default"` if left out. */
  readonly key?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** The key's last outcome, or null for none, in place of the one remembered. */
  readonly previous?: string | null | undefined;
  readonly parentId?: string | undefined;
}

export interface Evaluation<Q extends Questions = Questions> {
  state: State;
  answers: Answers<Q>;
  raw: Record<string, RawAnswer>;
  usage: Usage;
  ms: number;
}

export interface Decision<Q extends Questions = Questions, O extends string = string> extends Evaluation<Q> {
  /** What a label refers to. */
  id: string;
  parentId?: string;
  /** The name of the huncho that decided. */
  huncho: string;
  /** The last outcome in `path`. */
  outcome: O;
  stateHash: string;
  key: string;
  via: Via;
  previous?: string;
  /** This huncho's own outcome, then those of the children that were chosen. */
  path: string[];
  child?: Decision;
  provider: string;
  model: string;
}

/** What a branch leads to: a huncho, or anything else that decides on an `I`. */
export interface Child<I = State> {
  readonly decide: (input: I, options: DecideOptions) => Promise<{ readonly outcome: string }>;
}
