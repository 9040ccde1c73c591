// Carries one question's raw answer into its cells. The core's `answers::layout` defines the cells, checks them and
// computes those that follow from the others.
import type { QuestionOutline } from "../generated/huncho.js";
import { isObject, numberOrNaN } from "../values.js";

export const ABSENT = Number.NEGATIVE_INFINITY;
// By the numbers of the core's `Kind`.
export const NOUL = 0;
export const SCORE = 2;

type Fields = Record<string, unknown>;

/** One row of some columns of cells. */
export interface RowView {
  readonly cells: Float64Array | number[];
  /** The length of a column. */
  readonly stride: number;
  at: number;
}

const cellOf = (value: unknown): number => (Number.isFinite(value) ? (value as number) : Number.NaN);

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
      cells[first] = this.kind === SCORE ? numberOrNaN(answer.score) : fits ? this.indexOf(answer.choice) : -1;
    }
  }

  /** Whether `listed` is an object of this question's labels and no others. A score's may be a list. */
  #writeProbabilities(listed: unknown, { cells, stride }: RowView, first: number): boolean {
    const { labels } = this;
    for (let index = 0; index < labels.length; index++) cells[first + index * stride] = ABSENT;
    if (!isObject(listed) && !(this.kind === SCORE && Array.isArray(listed))) return false;
    let fits = true;
    let expected = 0;
    for (const label in listed) {
      const p = (listed as Fields)[label];
      const index = labels[expected] === label ? expected : this.indexOf(label);
      expected++;
      if (p === undefined) continue;
      if (index < 0) fits = false;
      else cells[first + index * stride] = cellOf(p);
    }
    return fits;
  }

  indexOf(label: unknown): number {
    return this.#indexes.get(label) ?? -1;
  }
}
