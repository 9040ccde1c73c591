// Gives one question's checked cells as the typed answer that selectors read.
import { AnswerError } from "../errors.js";
import { numberOrNaN, setOwn } from "../values.js";
import { raw } from "../wasm/index.js";
import { ABSENT, type Field, NOUL, type RowView, SCORE } from "./fields.js";

/** By the number of the core's `Signal`. */
const ENTER = 2;

const { signal } = raw;

class Cells {
  declare readonly field: Field;
  declare readonly row: RowView;
  declare readonly first: number;
  // A selector asks for the same label record after record. A string from the start keeps the comparison quick.
  #lastLabel = "";
  #lastIndex: number;

  constructor(field: Field, row: RowView) {
    this.field = field;
    this.row = row;
    this.first = field.start * row.stride;
    this.#lastIndex = field.indexOf(this.#lastLabel);
  }

  at(offset: number): number {
    const { row } = this;
    const index = row.at + this.first + offset * row.stride;
    // Without the `+`, the engine would box each number.
    return index < row.cells.length ? (row.cells[index] as number) : +this.#renewedAt(index);
  }

  // The rare ways are methods of their own, so that the usual ones are small enough for the engine to inline.
  #renewedAt(index: number): number {
    return this.row.renew?.()[index] ?? Number.NaN;
  }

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

/** The typed answer in `row`, which must then stay where it is. */
export function typedAnswer(field: Field, row: RowView): object {
  const cells = new Cells(field, row);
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

const CELLS = Symbol("cells");

// Every moving answer shares these getters. With getters of its own, the engine would keep it as a slow dictionary.
const GETTERS = Object.getOwnPropertyDescriptors<ThisType<{ readonly [CELLS]: Cells }> & Record<string, unknown>>({
  get p() {
    return this[CELLS].at(0);
  },
  get yes() {
    return this[CELLS].yes();
  },
  get choice() {
    return this[CELLS].choice();
  },
  get score() {
    return this[CELLS].at(0);
  },
  get ratio() {
    return this[CELLS].ratio();
  },
  get level() {
    return this[CELLS].level();
  },
  get probabilities() {
    return this[CELLS].probabilities();
  },
  get confidence() {
    return this[CELLS].confidence();
  },
});

/** A typed answer that reads `row` wherever that has been moved to, and so costs nothing until it is read. */
function movingAnswer(field: Field, row: RowView): object {
  const answer = Object.defineProperty({}, CELLS, { value: new Cells(field, row) });
  for (const [key, value] of Object.entries(typedAnswer(field, row))) {
    const getter = typeof value === "function" ? undefined : GETTERS[key];
    Object.defineProperty(answer, key, getter ?? { value, enumerable: true });
  }
  return answer;
}

/** The engine forgets shapes and functions that are all gone, and with them the fast code that used them. */
const keptAlive: { answers?: MovingAnswers } = {};

/** Typed answers for each row that `row` is moved to. A class, as the engine does not inline each run's own closure. */
export class MovingAnswers {
  readonly #row: RowView;
  readonly #answers: Record<string, unknown>;

  constructor(fields: readonly Field[], row: RowView) {
    this.#row = row;
    this.#answers = Object.fromEntries(fields.map((field) => [field.id, movingAnswer(field, row)]));
    keptAlive.answers = this;
  }

  /** A new object each time, in case a selector caches by it. The answers inside hold until the next call. */
  at(at: number): Record<string, unknown> {
    this.#row.at = at;
    return { ...this.#answers };
  }
}
