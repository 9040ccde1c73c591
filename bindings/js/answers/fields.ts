// Carries one question's answer between a JavaScript object and its cells in a row. The core's `answers::layout`
// defines the cells, checks them and computes those that follow from the others.
import { AnswerError } from "../errors.js";
import type { QuestionOutline } from "../generated/huncho.js";
import { isObject, numberOrNaN, setOwn } from "../values.js";
import { raw } from "../wasm/index.js";

const ABSENT = Number.NEGATIVE_INFINITY;
// By the numbers of the core's `Kind` and `Signal`.
const NOUL = 0;
const SCORE = 2;
const ENTER = 2;

const { signal } = raw;

type Fields = Record<string, unknown>;

/** One row of some columns of cells. Replay moves one view along many rows. */
export interface RowView {
  readonly cells: Float64Array | number[];
  /** The length of a column. */
  readonly stride: number;
  at: number;
}

const cellOf = (value: unknown): number => (Number.isFinite(value) ? (value as number) : Number.NaN);
const given = (cell: number): number | undefined => (Number.isFinite(cell) ? cell : undefined);

// Few selectors read `probabilities`, so a moving answer builds them when asked. All share this getter: with one each,
// the engine would keep the answers as slow dictionaries.
const BUILD_PROBABILITIES = Symbol("probabilities");
const LAZY_PROBABILITIES: PropertyDescriptor = {
  enumerable: true,
  get(this: { [BUILD_PROBABILITIES](): unknown }) {
    return this[BUILD_PROBABILITIES]();
  },
};

export class Field {
  readonly id: string;
  readonly type: string;
  readonly labels: readonly string[];
  readonly kind: number;
  readonly start: number;
  readonly end: number;
  readonly #indexes: ReadonlyMap<unknown, number>;

  constructor({ id, type, labels }: QuestionOutline, [kind = 0, start = 0, end = 0]: Iterable<number>) {
    this.id = id;
    this.type = type;
    this.labels = labels;
    this.kind = kind;
    this.start = start;
    this.end = end;
    this.#indexes = new Map(labels.map((label, index) => [label, index]));
  }

  /** Fills the cells of `answer`. What has no place in them makes the first one a value that the core refuses. */
  write(answer: Fields | null | undefined, row: RowView): void {
    const { cells, stride } = row;
    const first = row.at + this.start * stride;
    if (answer?.type !== this.type) cells[first] = Number.NaN;
    else if (this.kind === NOUL) cells[first] = numberOrNaN(answer.noul);
    else {
      const { confidence, probabilities } = answer;
      cells[first + stride] = confidence === undefined ? ABSENT : cellOf(confidence);
      const fits = this.#writeProbabilities(probabilities, row, first + 2 * stride);
      cells[first] = this.kind === SCORE ? numberOrNaN(answer.score) : fits ? this.#indexOf(answer.choice) : -1;
    }
  }

  /** Whether `listed` is an object of this question's labels and no others. */
  #writeProbabilities(listed: unknown, { cells, stride }: RowView, first: number): boolean {
    const { labels } = this;
    for (let index = 0; index < labels.length; index++) cells[first + index * stride] = ABSENT;
    if (!isObject(listed)) return false;
    let fits = true;
    let expected = 0;
    for (const label in listed) {
      const p = listed[label];
      const index = labels[expected] === label ? expected : this.#indexOf(label);
      expected++;
      if (p === undefined) continue;
      if (index < 0) fits = false;
      else cells[first + index * stride] = cellOf(p);
    }
    return fits;
  }

  #indexOf(label: unknown): number {
    return this.#indexes.get(label) ?? -1;
  }

  /** The typed answer in `row`. */
  answer(row: RowView): Fields {
    const answer = this.#blank(row);
    if (this.kind !== NOUL) answer.probabilities = this.#probabilities(row);
    this.load(answer, row);
    return answer;
  }

  /** A typed answer that follows `row` each time it is loaded. */
  movingAnswer(row: RowView): Fields {
    const answer = this.#blank(row);
    if (this.kind === NOUL) return answer;
    return Object.defineProperties(answer, { probabilities: LAZY_PROBABILITIES, [BUILD_PROBABILITIES]: { value: () => this.#probabilities(row) } });
  }

  load(answer: Fields, { cells, stride, at }: RowView): void {
    const first = at + this.start * stride;
    const value = cells[first] as number;
    if (this.kind === NOUL) {
      answer.p = value;
      answer.yes = cells[first + stride] === 1;
    } else if (this.kind === SCORE) {
      answer.score = value;
      answer.ratio = cells[at + (this.end - 2) * stride];
      answer.level = cells[at + (this.end - 1) * stride];
      answer.confidence = given(cells[first + stride] as number);
    } else {
      answer.choice = this.labels[value | 0];
      answer.confidence = given(cells[first + stride] as number);
    }
  }

  #blank(row: RowView): Fields {
    if (this.kind === NOUL) return { p: 0.5, yes: false };
    if (this.kind === SCORE) return { score: 0.5, ratio: 0.5, level: 0, levels: this.labels.length, confidence: 0.5 };
    // A selector asks for the same label record after record.
    let lastLabel: unknown;
    let lastIndex = -1;
    const p = (label: string): number => {
      if (label !== lastLabel) {
        lastLabel = label;
        lastIndex = this.#indexOf(label);
      }
      const cell = lastIndex < 0 ? ABSENT : (row.cells[row.at + (this.start + 2 + lastIndex) * row.stride] as number);
      return cell === ABSENT ? 0 : cell;
    };
    const is = (label: string, min = 0): boolean => {
      if (Number.isNaN(numberOrNaN(min))) throw new AnswerError(`question ${JSON.stringify(this.id)}: is() needs a number as its minimum`);
      return answer.choice === label && signal(p(label), min, min, 0) === ENTER;
    };
    const answer = { choice: "", confidence: 0.5, p, is };
    return answer;
  }

  #probabilities({ cells, stride, at }: RowView): Record<string, number> {
    const probabilities: Record<string, number> = {};
    for (let index = 0; index < this.labels.length; index++) {
      const cell = cells[at + (this.start + 2 + index) * stride] as number;
      if (cell !== ABSENT) setOwn(probabilities, this.labels[index] as string, cell);
    }
    return probabilities;
  }
}
