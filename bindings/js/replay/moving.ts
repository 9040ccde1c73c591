// Shows selectors the typed answers of each row of a batch in turn, without building them anew.
import type { Field } from "../answers/fields.js";
import { Cells, typedAnswer } from "../answers/typed.js";
import type { BatchRow } from "./batch-row.js";

class BatchCells extends Cells {
  declare readonly row: BatchRow;
  declare readonly first: number;

  constructor(field: Field, row: BatchRow) {
    super(field);
    this.row = row;
    this.first = field.start * row.stride;
  }

  at(offset: number): number {
    const { row } = this;
    const index = row.at + this.first + offset * row.stride;
    // A selector that grows wasm memory empties the view. Without the `+`, the engine would box each number.
    return row.cells[index] ?? +this.#renewedAt(index);
  }

  #renewedAt(index: number): number {
    return this.row.renew()[index] ?? Number.NaN;
  }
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
function movingAnswer(field: Field, row: BatchRow): object {
  const cells = new BatchCells(field, row);
  const answer = Object.defineProperty({}, CELLS, { value: cells });
  for (const [key, value] of Object.entries(typedAnswer(cells))) {
    const getter = typeof value === "function" ? undefined : GETTERS[key];
    Object.defineProperty(answer, key, getter ?? { value, enumerable: true });
  }
  return answer;
}

/** The engine forgets shapes and functions that are all gone, and with them the fast code that used them. */
const keptAlive: { answers?: MovingAnswers } = {};

/** Typed answers for each row that `row` is moved to. A class, as the engine does not inline each run's own closure. */
export class MovingAnswers {
  readonly #row: BatchRow;
  readonly #answers: Record<string, unknown>;

  constructor(fields: readonly Field[], row: BatchRow) {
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
