import { AnswerError, ConfigError } from "../errors.js";
import type { QuestionOutline } from "../generated/huncho.js";
import { sha256Now, stableStringify } from "../hash.js";
import type { Questions, RawAnswer } from "../model/types.js";
import { described, isObject, setOwn } from "../values.js";
import * as wasm from "../wasm/index.js";
import { raw } from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import { Field, type RowView } from "./fields.js";
import { RowCells, typedAnswer } from "./typed.js";

type RawAnswers = Readonly<Record<string, RawAnswer>>;

/** Slips by which a model would be shown less than was written. */
function faultInCriteria(type: unknown, criteria: unknown): string | undefined {
  if (type === "choice" && Array.isArray(criteria))
    return "has a list as its criteria; make it with choice(), or map each label to null";
  for (const [key, description] of isObject(criteria) ? Object.entries(criteria) : []) {
    if (type === "choice" && description === undefined)
      return `describes the label ${JSON.stringify(key)} as undefined; give text, or null for no description`;
    if (type === "noul" && key !== "true" && key !== "false")
      return `has the criterion ${JSON.stringify(key)}; a noul's are named true and false`;
  }
  return undefined;
}

export function outlineOf(id: string, question: unknown): QuestionOutline {
  if (!isObject(question)) {
    throw new ConfigError(
      `question ${JSON.stringify(id)} is ${described(question)}; make one with noul(), choice() or score()`,
    );
  }
  const { type, criteria } = question;
  const fault = faultInCriteria(type, criteria);
  if (fault) throw new ConfigError(`question ${JSON.stringify(id)} ${fault}`);
  const hasLabels = type === "choice" ? isObject(criteria) : type === "score" && Array.isArray(criteria);
  return { id, type: String(type), labels: hasLabels ? Object.keys(criteria as object) : [] };
}

function outlinesOf(questions: Questions): QuestionOutline[] {
  if (!isObject(questions))
    throw new ConfigError(`the questions are ${described(questions)}; give an object of id to question`);
  return Object.entries(questions).map(([id, question]) => outlineOf(id, question));
}

/** Checked questions, and the means to check and wrap their answers. */
export class Sheet {
  readonly questions: Questions;
  readonly outlines: QuestionOutline[];
  readonly fields: readonly Field[];
  /** The number of cells in a row. */
  readonly width: number;
  /** Fractions, so that a copy holds floats from the start. */
  readonly #blankRow: readonly number[];
  #hash: string | undefined;

  constructor(questions: Questions) {
    this.questions = questions;
    this.outlines = outlinesOf(questions);
    const parts = wasm.layOutQuestions(this.outlines);
    this.fields = this.outlines.map((outline, index) => new Field(outline, parts.subarray(index * 3)));
    this.width = this.fields.at(-1)?.end ?? 0;
    this.#blankRow = new Array<number>(this.width).fill(0.5);
  }

  get hash(): string {
    this.#hash ??= sha256Now(stableStringify(this.questions));
    return this.#hash;
  }

  /** The answers to these questions, in their order. */
  own(answers: RawAnswers | undefined): Record<string, RawAnswer> {
    const own: Record<string, RawAnswer> = {};
    for (const { id } of this.fields) if (answers && Object.hasOwn(answers, id)) setOwn(own, id, answers[id]);
    return own;
  }

  write(answers: RawAnswers | undefined, row: RowView): void {
    const { fields } = this;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as Field;
      field.write(answers?.[field.id], row);
    }
  }

  wrap(answers: RawAnswers | undefined): Record<string, unknown> {
    const cells = this.#blankRow.slice();
    this.write(answers, { cells, stride: 1, at: 0 });
    const slots = numberSlots(cells.length);
    for (let at = 0; at < cells.length; at++) slots[at] = cells[at] as number;
    if (!this.fields.every(({ kind, start, end }) => raw.settleAnswer(kind, start, end))) this.refuse(answers);
    for (let at = 0; at < cells.length; at++) cells[at] = slots[at] as number;

    const wrapped = {};
    for (const field of this.fields) setOwn(wrapped, field.id, typedAnswer(new RowCells(field, cells)));
    return wrapped;
  }

  /** Throws the error that says what is wrong with answers that were found invalid. */
  refuse(answers: RawAnswers | undefined): never {
    wasm.checkAnswers(
      this.outlines,
      JSON.stringify(this.own(answers), (_, value) => (typeof value === "bigint" ? null : value)),
    );
    throw new AnswerError("the answers are not plain data; give JSON values, with numbers as numbers");
  }
}
