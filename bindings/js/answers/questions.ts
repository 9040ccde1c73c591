import { ConfigError } from "../errors.js";
import type {
  ChoiceQuestion,
  Content,
  Model,
  NoulQuestion,
  Question,
  Questions,
  RawAnswer,
  ScoreQuestion,
  State,
  Usage,
} from "../model/types.js";
import * as wasm from "../wasm/index.js";
import { outlineOf, Sheet } from "./sheet.js";
import type { Answers } from "./types.js";

/** A yes-or-no question, answered with the probability of yes. */
export function noul(instructions: Content, criteria?: NoulQuestion["criteria"]): NoulQuestion {
  return { type: "noul", instructions, ...(criteria !== undefined && { criteria }) };
}

/** A choice among labels: a list of them, or each with its description. */
export function choice<const L extends string>(
  instructions: Content,
  labels: readonly L[] | Readonly<Record<L, Content>>,
): ChoiceQuestion<L> {
  const criteria = Array.isArray(labels) ? Object.fromEntries(labels.map((label) => [label, null])) : labels;
  return { type: "choice", instructions, criteria };
}

/** A place on a scale of at least two levels, lowest first. */
export function score(instructions: Content, levels: readonly Content[]): ScoreQuestion {
  const question = { type: "score", instructions, criteria: levels } as const;
  wasm.layOutQuestions([outlineOf(typeof instructions === "string" ? instructions : "score", question)]);
  return question;
}

const sheets = new WeakMap<Questions, Sheet>();

function hasLabels(question: Question, labels: readonly string[]): boolean {
  if (question.type === "noul") return true;
  const { criteria } = question;
  if (!criteria || Array.isArray(criteria) !== (question.type === "score")) return false;
  const now = Object.keys(criteria);
  return now.length === labels.length && now.every((label, at) => label === labels[at]);
}

function isCurrent({ outlines }: Sheet, questions: Questions): boolean {
  const ids = Object.keys(questions);
  return (
    ids.length === outlines.length &&
    outlines.every(({ id, type, labels }, at) => {
      const question = id === ids[at] ? questions[id] : undefined;
      return question?.type === type && hasLabels(question, labels);
    })
  );
}

/** The sheet made for `questions` before, unless they have been changed since. */
function sheetOf(questions: Questions): Sheet {
  const known = sheets.get(questions);
  if (known && isCurrent(known, questions)) return known;
  const sheet = new Sheet(questions);
  sheets.set(questions, sheet);
  return sheet;
}

/** Checks a model's answers against `questions`, and gives them in the form that selectors read. */
export function wrapAnswers<Q extends Questions>(raw: Readonly<Record<string, RawAnswer>>, questions: Q): Answers<Q> {
  return sheetOf(questions).wrap(raw) as Answers<Q>;
}

export interface Asked<Q extends Questions> {
  answers: Answers<Q>;
  /** All that the model answered. */
  raw: Record<string, RawAnswer>;
  usage: Usage;
  ms: number;
  provider: string;
  model: string;
}

/** Asks `questions` about `state` in one call, with no policy. */
export async function ask<Q extends Questions>(
  model: Model,
  state: State,
  questions: Q,
  { signal }: { signal?: AbortSignal | undefined } = {},
): Promise<Asked<Q>> {
  if (typeof model?.evaluate !== "function") throw new ConfigError("ask: give it a model, such as jev(), first");
  const sheet = sheetOf(questions);
  const {
    answers: raw,
    usage,
    ms,
    provider,
    model: id,
  } = await model.evaluate({ state, questions, ...(signal && { signal }) });
  return { answers: sheet.wrap(raw) as Answers<Q>, raw, usage, ms, provider, model: id };
}
