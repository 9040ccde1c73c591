import type { RawAnswer, Usage } from "../generated/huncho.js";

export type { RawAnswer, Usage };
export type RawNoulAnswer = Extract<RawAnswer, { type: "noul" }>;
export type RawChoiceAnswer = Extract<RawAnswer, { type: "choice" }>;
export type RawScoreAnswer = Extract<RawAnswer, { type: "score" }>;

/** Any JSON value. */
export type Content = string | number | boolean | null | readonly Content[] | { readonly [key: string]: Content };

/** What the model is shown. */
export type State = string | Record<string, unknown> | readonly unknown[];

export interface NoulQuestion {
  readonly type: "noul";
  readonly instructions: Content;
  readonly criteria?: { readonly true?: Content; readonly false?: Content };
}

export interface ChoiceQuestion<L extends string = string> {
  readonly type: "choice";
  readonly instructions: Content;
  readonly criteria: Readonly<Record<L, Content>>;
}

export interface ScoreQuestion {
  readonly type: "score";
  readonly instructions: Content;
  readonly criteria: readonly Content[];
}

export type Question = NoulQuestion | ChoiceQuestion | ScoreQuestion;
export type Questions = Record<string, Question>;

export interface EvaluateRequest {
  state: State;
  questions: Questions;
  signal?: AbortSignal;
}

export interface EvaluateResult {
  provider: string;
  model: string;
  answers: Record<string, RawAnswer>;
  usage: Usage;
  ms: number;
  requestId?: string;
}

export interface Model {
  readonly provider: string;
  readonly id: string;
  evaluate(request: EvaluateRequest): Promise<EvaluateResult>;
}

/** Gives the model with an id, or the default one. */
export interface Provider {
  (id?: string): Model;
  readonly name: string;
  readonly defaultModel: string;
}
