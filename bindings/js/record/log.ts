// What every recorder shares: its options, and the members that each record has.
import { ConfigError } from "../errors.js";
import type { Recording, RecordingKind } from "../generated/huncho.js";
import { timestamp } from "../journal/timestamp.js";
import type { Journal } from "../journal/types.js";
import { described } from "../values.js";
import * as wasm from "../wasm/index.js";

export interface RecorderOptions {
  /** Where each call is recorded before it resolves. It may be the one that hunchos write to. */
  readonly journal: Journal | { write(record: Recording): void | Promise<void> };
  /** Marks the records. By default a table's `id`, a DMN decision's name, or the top-level `name` in the file. */
  readonly name?: string | undefined;
  /** Facts (as `order.coupon`) or metrics to keep besides those that the policy reads, or `"all"`. */
  readonly keep?: readonly string[] | "all" | undefined;
}

export const fault = (message: string): ConfigError => new ConfigError(`recorder: ${message}`);

const OPTIONS = ["journal", "name", "keep", "key"];

export function checkedOptions(options: RecorderOptions): RecorderOptions {
  const { journal, name, keep } = options ?? {};
  if (typeof journal?.write !== "function") throw fault("there is no journal; pass { journal: fileJournal(path) }");
  // A misspelt `keep` would show only when the facts are needed, and cannot be had.
  const stray = Object.keys(options).find((option) => !OPTIONS.includes(option));
  if (stray !== undefined) throw fault(`there is no option "${stray}"; ${wasm.suggest(stray, OPTIONS)}`);
  if (name !== undefined && (typeof name !== "string" || name === ""))
    throw fault("the name must be a string, not empty");
  if (keep !== undefined && keep !== "all" && !(Array.isArray(keep) && keep.every((each) => typeof each === "string")))
    throw fault(`keep is ${described(keep)}; give a list of names, or "all"`);
  return { journal, name, keep: Array.isArray(keep) ? [...keep] : keep };
}

export function checkedKey(key: unknown): string {
  if (typeof key === "string" || typeof key === "number") return String(key);
  throw fault(`the key is ${described(key)}; give a string`);
}

/** How many characters of results a log remembers the outcomes of. */
const MOST_REMEMBERED = 1 << 20;

/** Writes the records of one policy. */
export class Log {
  readonly #journal: RecorderOptions["journal"];
  readonly #huncho: string;
  readonly #kind: RecordingKind;
  /** By the JSON of the result. A policy has few results, and wording one costs more than all the rest of a record. */
  readonly #outcomes = new Map<string, string>();
  #remembered = 0;

  constructor(journal: RecorderOptions["journal"], huncho: string, kind: RecordingKind) {
    this.#journal = journal;
    this.#huncho = huncho;
    this.#kind = kind;
  }

  /** `result` is the JSON of what the call returned. */
  write(key: string, given: Partial<Recording>, result: string): void | Promise<void> {
    const [huncho, kind, outcome] = [this.#huncho, this.#kind, this.#outcomeOf(result)];
    const record = Object.assign({ t: timestamp(), id: crypto.randomUUID(), huncho, kind, key, outcome }, given);
    record.result = JSON.parse(result);
    return this.#journal.write(record as never);
  }

  #outcomeOf(result: string): string {
    let outcome = this.#outcomes.get(result);
    if (outcome === undefined) {
      outcome = wasm.outcomeOf(this.#kind, result);
      this.#remembered += result.length;
      if (this.#remembered <= MOST_REMEMBERED) this.#outcomes.set(result, outcome);
    }
    return outcome;
  }
}
