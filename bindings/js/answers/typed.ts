// Gives one question's checked cells as the typed answer that selectors read.
import { AnswerError } from "../errors.js";
import { numberOrNaN, setOwn } from "../values.js";
import { raw } from "../wasm/index.js";
import { ABSENT, type Field, NOUL, SCORE } from "./fields.js";

/** By the number of the core's `Signal`. */
const ENTER = 2;

const { signal } = raw;

/** What one question's cells mean. Each place that they can lie in has a class, so that reading there stays fast. */
export abstract class Cells {
  declare readonly field: Field;
  // A selector asks for the same label record after record. A string from the start keeps the comparison quick.
  #lastLabel = "";
  #lastIndex: number;

  constructor(field: Field) {
    this.field = field;
    this.#lastIndex = field.indexOf(this.#lastLabel);
  }

  abstract at(offset: number): number;

  // A method of its own, so that the usual way is small enough for the engine to inline.
  #turnTo(label: string): void {
    this.#lastLabel = label;
    this.#lastIndex = this.field.indexOf(label);
  }

  yes(): boolean {
    return this.at(1) === 1;
  }

  choice(): string {
    return this.field.labels[this.at(0) | 0] as string;
  }

  confidence(): number | undefined {
    return Number.isFinite(this.at(1)) ? this.at(1) : undefined;
  }

  ratio(): number {
    return this.at(2 + this.field.labels.length);
  }

  level(): number {
    return this.at(3 + this.field.labels.length);
  }

  probabilities(): Record<string, number> {
    const { labels } = this.field;
    const probabilities: Record<string, number> = {};
    for (let index = 0; index < labels.length; index++) {
      if (this.at(2 + index) !== ABSENT) setOwn(probabilities, labels[index] as string, this.at(2 + index));
    }
    return probabilities;
  }

  p(label: string): number {
    if (label !== this.#lastLabel) this.#turnTo(label);
    const cell = this.#lastIndex < 0 ? ABSENT : this.at(2 + this.#lastIndex);
    return cell === ABSENT ? 0 : cell;
  }

  is(label: string, min = 0): boolean {
    if (Number.isNaN(numberOrNaN(min)))
      throw new AnswerError(`question ${JSON.stringify(this.field.id)}: is() needs a number as its minimum`);
    return this.choice() === label && signal(this.p(label), min, min, 0) === ENTER;
  }
}

/** Those in a row of their own. */
export class RowCells extends Cells {
  declare readonly row: readonly number[];

  constructor(field: Field, row: readonly number[]) {
    super(field);
    this.row = row;
  }

  at(offset: number): number {
    return this.row[this.field.start + offset] as number;
  }
}

export function typedAnswer(cells: Cells): object {
  const { field } = cells;
  if (field.kind === NOUL) return { p: cells.at(0), yes: cells.yes() };
  const probabilities = cells.probabilities();
  const confidence = cells.confidence();
  if (field.kind === SCORE) {
    return {
      score: cells.at(0),
      ratio: cells.ratio(),
      level: cells.level(),
      levels: field.labels.length,
      probabilities,
      confidence,
    };
  }
  return {
    choice: cells.choice(),
    probabilities,
    confidence,
    p: (label: string) => cells.p(label),
    is: (label: string, min?: number) => cells.is(label, min),
  };
}
