// Carries one question's answer between a JavaScript object and its cells in a row. The core's `answers::layout`
// defines the cells, checks them and computes those that follow from the others.
import { AnswerError } from "../errors.js";
import type { QuestionOutline } from "../generated/huncho.js";
import { isObject, numberOrNaN, setOwn } from "../values.js";
import { raw } from "../wasm/index.js";

const ABSENT = Number.NEGATIVE_INFINITY;
const ENTER = 2;

const { signal } = raw;

type Fields = Record<string, unknown>;

/** A row of cells. Replay moves one view along many rows. */
export interface RowView {
  readonly cells: Float64Array | number[];
  start: number;
}

const cellOf = (value: unknown): number => (Number.isFinite(value) ? (value as number) : Number.NaN);
const given = (cell: number): number | undefined => (Number.isFinite(cell) ? cell : undefined);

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

  /** Fills the cells of `answer`. What has no place in them makes the first one NaN, which the core refuses. */
  write(answer: Fields | null | undefined, cells: RowView["cells"], rowStart: number): void {
    const at = rowStart + this.start;
    if (answer?.type !== this.type) cells[at] = Number.NaN;
    else if (this.type === "noul") cells[at] = numberOrNaN(answer.noul);
    else {
      const { confidence, probabilities } = answer;
      cells[at + 1] = confidence === undefined ? ABSENT : cellOf(confidence);
      const fits = this.#writeProbabilities(probabilities, cells, at + 2);
      cells[at] = this.type === "score" ? numberOrNaN(answer.score) : fits ? this.#indexOf(answer.choice) : -1;
    }
  }

  /** Whether `listed` is an object of this question's labels and no others. */
  #writeProbabilities(listed: unknown, cells: RowView["cells"], at: number): boolean {
    const { labels } = this;
    for (let index = 0; index < labels.length; index++) cells[at + index] = ABSENT;
    if (!isObject(listed)) return false;
    let [fits, expected] = [true, 0];
    for (const label in listed) {
      const [p, index] = [listed[label], labels[expected] === label ? expected : this.#indexOf(label)];
      expected++;
      if (p === undefined) continue;
      if (index < 0) fits = false;
      else cells[at + index] = cellOf(p);
    }
    return fits;
  }

  #indexOf(label: unknown): number {
    return this.#indexes.get(label) ?? -1;
  }

  /** The typed answer in `row`. */
  answer(row: RowView): Fields {
    const answer =
      this.type === "noul" ? { p: 0.5, yes: false } : this.#blank(row, { probabilities: this.#probabilities(row) });
    this.load(answer, row);
    return answer;
  }

  /** A typed answer that follows `row` each time it is loaded. Few selectors read `probabilities`, so that waits. */
  movingAnswer(row: RowView): Fields {
    if (this.type === "noul") return { p: 0.5, yes: false };
    return Object.defineProperty(this.#blank(row, {}), "probabilities", {
      get: () => this.#probabilities(row),
      enumerable: true,
    });
  }

  load(answer: Fields, { cells, start }: RowView): void {
    const at = start + this.start;
    const value = cells[at] as number;
    if (this.type === "noul") {
      answer.p = value;
      answer.yes = cells[at + 1] === 1;
    } else if (this.type === "choice") {
      answer.choice = this.labels[value];
      answer.confidence = given(cells[at + 1] as number);
    } else {
      answer.score = value;
      answer.ratio = cells[start + this.end - 2];
      answer.level = cells[start + this.end - 1];
      answer.confidence = given(cells[at + 1] as number);
    }
  }

  #blank(row: RowView, probabilities: Fields): Fields {
    if (this.type === "score")
      return { score: 0.5, ratio: 0.5, level: 0, levels: this.labels.length, ...probabilities, confidence: 0.5 };
    const p = (label: string): number => {
      const index = this.#indexOf(label);
      const cell = index < 0 ? ABSENT : (row.cells[row.start + this.start + 2 + index] as number);
      return cell === ABSENT ? 0 : cell;
    };
    const is = (label: string, min = 0): boolean => {
      if (Number.isNaN(numberOrNaN(min)))
        throw new AnswerError(`question ${JSON.stringify(this.id)}: is() needs a number as its minimum`);
      return (
        this.labels[row.cells[row.start + this.start] as number] === label && signal(p(label), min, min, 0) === ENTER
      );
    };
    return { choice: "", ...probabilities, confidence: 0.5, p, is };
  }

  #probabilities({ cells, start }: RowView): Record<string, number> {
    const probabilities: Record<string, number> = {};
    for (const [index, label] of this.labels.entries()) {
      const cell = cells[start + this.start + 2 + index] as number;
      if (cell !== ABSENT) setOwn(probabilities, label, cell);
    }
    return probabilities;
  }
}
