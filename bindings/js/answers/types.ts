import type { ChoiceQuestion, NoulQuestion, Question, Questions, ScoreQuestion } from "../model/types.js";

export interface NoulAnswer {
  /** The probability of yes. */
  readonly p: number;
  /** Whether `p` is at least 0.5. */
  readonly yes: boolean;
}

export interface ChoiceAnswer<L extends string = string> {
  readonly choice: L;
  readonly probabilities: Readonly<Record<L, number>>;
  readonly confidence: number;
  /** The probability of `label`, or 0 if the answer does not list it. */
  p(label: L): number;
  /** Whether `label` was chosen, with a probability of at least `min`. */
  is(label: L, min?: number): boolean;
}

export interface ScoreAnswer {
  /** From 0 to `levels - 1`. */
  readonly score: number;
  /** The score on a scale from 0 to 1. */
  readonly ratio: number;
  /** The nearest level, rounding half up. */
  readonly level: number;
  readonly levels: number;
  /** Keyed `"0"`, `"1"` and so on. */
  readonly probabilities: Readonly<Record<string, number>>;
  readonly confidence: number;
}

export type AnswerOf<Q extends Question> = Q extends NoulQuestion
  ? NoulAnswer
  : Q extends ChoiceQuestion<infer L>
    ? ChoiceAnswer<L>
    : Q extends ScoreQuestion
      ? ScoreAnswer
      : never;

export type Answers<Q extends Questions = Questions> = { readonly [Id in keyof Q]: AnswerOf<Q[Id]> };
