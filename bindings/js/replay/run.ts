// Takes one huncho's records to a fold in the core, a batch at a time, and calls its selectors on the way.
import type { Sheet } from "../answers/sheet.js";
import { ConfigError, HunchoError, PolicyError } from "../errors.js";
import type { Stuck } from "../generated/huncho.js";
import type { Decider } from "../huncho/decider.js";
import type { AnyHuncho } from "../huncho/huncho.js";
import { Frame } from "../journal/frame.js";
import type { JournalRecord } from "../journal/types.js";
import { type LiveClause, readingAhead } from "../policy/clause.js";
import type { Policy } from "../policy/policy.js";
import { described } from "../values.js";
import * as wasm from "../wasm/index.js";
import { BatchRow } from "./batch-row.js";
import { MovingAnswers } from "./moving.js";

export type Records = readonly JournalRecord[] | Frame;

/** Folds the feed's batch, and names the record at which it got stuck, if any. */
export type Fold = (feed: wasm.Feed) => Stuck | undefined;

// As the core's `Entry` defines them.
const ENTRY_FIELDS = 5;
const NO_OUTCOME = 0xffffffff;
const HAS_PREVIOUS_FROM = 1;
const OTHER_QUESTIONS = 2;

export function checkRecords(records: unknown, caller: string): void {
  if (Array.isArray(records) || records instanceof Frame) return;
  throw new ConfigError(
    `${caller}: the records are ${described(records)}; give what journal.read() or openJournal() resolves to`,
  );
}

/** What is inside a huncho that has its questions. */
export function deciderOf(huncho: AnyHuncho, caller: string): Decider {
  if (!huncho?.decider)
    throw new ConfigError(
      `${caller}: got ${described(huncho)} in place of a huncho; pass the one that asks the questions`,
    );
  if (!huncho.questions) throw huncho.decider.fault("it has no questions; call ask() first");
  return huncho.decider;
}

/** Says which record an error of ours is about. What a user's selector threw stays as it is. */
function located(error: unknown, place: string): unknown {
  // A PolicyError's text is fixed, so that programs can match it.
  if (error instanceof PolicyError) error.place = place;
  else if (error instanceof HunchoError) error.message += ` (${place})`;
  return error;
}

/** A clause, its place in the policy, and where its readings start. */
interface Column {
  readonly clause: LiveClause;
  readonly position: number;
  readonly column: number;
}

export class Run implements Disposable {
  readonly feed: wasm.Feed;
  /** The keys of a list of records, by their numbers. A frame numbers its own. */
  readonly keys = new Map<string, number>();
  readonly #policy: Policy<never>;
  readonly #sheet: Sheet;
  readonly #capacity: number;
  readonly #row: BatchRow;
  /** What the functions read, if there are any. */
  readonly #readings: Float64Array | undefined;
  readonly #functions: readonly Column[];
  /** Made when first needed, which clauses that are all text never do. */
  #moving: MovingAnswers | undefined;

  constructor({ blueprint, sheet }: Decider) {
    this.#policy = blueprint.policy;
    this.#sheet = sheet;
    this.feed = new wasm.Feed(this.#policy.outline, this.#sheet.outlines, this.#sheet.hash);
    this.#capacity = this.feed.capacity();
    this.#row = new BatchRow(this.#capacity, this.#sheet.width, this.feed.cellsAddress());
    this.#functions = this.#policy.clauses
      .map((clause, position) => ({ clause, position, column: position * this.#capacity }))
      .filter(({ position }) => !this.#policy.outline.clauses[position]?.text);
    this.#readings = this.#functions[0] && new Float64Array(this.#capacity * this.#policy.clauses.length);
  }

  [Symbol.dispose](): void {
    this.#row.close();
    this.feed.free();
  }

  /** The policy's outcomes, by their numbers in this run. */
  outcomes(): string[] {
    const names: string[] = [];
    for (const outcome of this.#policy.outcomes) names[this.feed.outcomeNumber(outcome)] = outcome;
    return names;
  }

  fold(records: Records, fold: Fold): void {
    if (records instanceof Frame) this.foldReader(records, fold);
    else this.#foldList(records, fold);
  }

  /** @internal The reader is asked for each time, because a selector may have disposed of it. */
  foldReader(source: Pick<Frame, "reader">, fold: Fold): void {
    const take = (): number => this.feed.takeFromFrame(source.reader);
    for (let count = take(); count > 0; count = take()) {
      this.#foldBatch(count, fold, (index) => source.reader.place(index));
    }
  }

  #foldList(records: readonly JournalRecord[], fold: Fold): void {
    const entries = new Uint32Array(this.#capacity * ENTRY_FIELDS);
    const cells = new Float64Array(this.#capacity * this.#sheet.width);
    const outcomes = new Map<string, number>();
    const place = (index: number): string => `records[${index}]`;
    for (let next = 0; next < records.length;) {
      const count = this.#write(records, next, entries, cells, outcomes);
      if (count === 0) return;
      const valid = this.feed.takeEntries(entries.subarray(0, count * ENTRY_FIELDS), cells);
      this.#foldBatch(valid, fold, place);
      if (valid < count) {
        const index = entries[valid * ENTRY_FIELDS] as number;
        try {
          this.#sheet.refuse(records[index]?.answers);
        } catch (error) {
          throw located(error, place(index));
        }
      }
      next = (entries[(count - 1) * ENTRY_FIELDS] as number) + 1;
    }
  }

  /**
   * Fills a batch with this huncho's records from `start` on, and gives how many.
   * A bad record is an error only once those before it have been folded, as they may fail first.
   */
  #write(
    records: readonly JournalRecord[],
    start: number,
    entries: Uint32Array,
    cells: Float64Array,
    outcomes: Map<string, number>,
  ): number {
    const [{ name }, sheet, { keys, feed }] = [this.#policy, this.#sheet, this];
    const { hash } = sheet;
    const row = { cells, stride: this.#capacity, at: 0 };
    const numberOf = (outcome: string): number =>
      outcomes.get(outcome) ?? (outcomes.set(outcome, feed.outcomeNumber(outcome)).get(outcome) as number);
    let count = 0;
    for (let index = start; index < records.length && count < this.#capacity; index++) {
      const record = records[index];
      const isOwn = record?.huncho === name;
      if (!isOwn && typeof record?.huncho === "string") continue;
      const key = typeof record?.key === "number" ? String(record.key) : record?.key;
      if (!isOwn || typeof key !== "string" || typeof record.outcome !== "string") {
        if (count > 0) break;
        throw badRecord(index, !isOwn ? "huncho" : typeof key !== "string" ? "key" : "outcome");
      }
      const { outcome, previous, questionsHash } = record;
      const at = count * ENTRY_FIELDS;
      entries[at] = index;
      entries[at + 1] = keys.get(key) ?? keys.set(key, keys.size).size - 1;
      entries[at + 2] = numberOf(outcome);
      entries[at + 3] = typeof previous === "string" ? numberOf(previous) : NO_OUTCOME;
      entries[at + 4] =
        (typeof record.previousFrom === "string" ? HAS_PREVIOUS_FROM : 0) |
        (typeof questionsHash === "string" && questionsHash !== hash ? OTHER_QUESTIONS : 0);
      row.at = count++;
      sheet.write(record.answers, row);
    }
    return count;
  }

  /** The answers of the feed's batch. */
  #answers(): MovingAnswers {
    this.#row.moveTo(this.feed.cellsAddress());
    this.#moving ??= new MovingAnswers(this.#sheet.fields, this.#row);
    return this.#moving;
  }

  #foldBatch(count: number, fold: Fold, place: (index: number) => string): void {
    if (this.#readings) callFunctions(this.#functions, this.#answers(), count, this.#readings);
    this.feed.read(this.#readings);
    const stuck = fold(this.feed);
    if (!stuck) return;
    try {
      this.#policy.decide(this.#answers().at(stuck.at) as never, stuck.previous);
    } catch (error) {
      throw located(error, place(stuck.index));
    }
    throw new ConfigError(
      `policy ${JSON.stringify(this.#policy.name)}: a selector failed once and then did not (${place(stuck.index)}); keep selectors pure`,
    );
  }
}

function callFunctions(
  functions: readonly Column[],
  moving: MovingAnswers,
  count: number,
  readings: Float64Array,
): void {
  for (let at = 0; at < count; at++) {
    const answers = moving.at(at);
    for (let index = 0; index < functions.length; index++) {
      const { clause, position, column } = functions[index] as Column;
      readings[column + at] = readingAhead(clause, position, answers);
    }
  }
}

function badRecord(index: number, field: string): SyntaxError {
  return new SyntaxError(
    `bad record: "${field}" is missing or not a string (records[${index}]); repair or remove this one`,
  );
}
