// What every recorder shares: its options, and the members that each record has.
import { ConfigError } from "../errors.js";
import type { Recording, RecordingKind } from "../generated/huncho.js";
import { timestamp } from "../journal/timestamp.js";
import type { Journal } from "../journal/types.js";
import { described } from "../values.js";
import { wasm } from "../wasm/index.js";

export interface RecorderOptions {
  /** Where each call is recorded before it resolves. It may be the one that hunchos write to. */
  readonly journal: Journal | { write(record: Recording): void | Promise<void> };
  /** Marks the records. By default a table's `id`, a DMN decision's name, or the top-level `name` in the file. */
  readonly name?: string | undefined;
  /** Facts (as `order.coupon`) or metrics to keep besides those that the policy reads, or `"all"`. */
  readonly keep?: readonly string[] | "all" | undefined;
}

export const fault = (message: string): ConfigError => new ConfigError(`recorder: ${message}`);

export function checkedOptions(options: RecorderOptions): RecorderOptions {
  const { journal, name, keep } = options ?? {};
  if (typeof journal?.write !== "function") throw fault("there is no journal; pass { journal: fileJournal(path) }");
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

/** `result` is plain JSON that the record may keep. */
export async function store(
  journal: RecorderOptions["journal"],
  { huncho, kind, key }: { huncho: string; kind: RecordingKind; key: string },
  given: Partial<Recording>,
  result: string,
): Promise<void> {
  const outcome = wasm.outcomeOf(kind, result);
  const id = crypto.randomUUID();
  const record: Recording = { t: timestamp(), id, huncho, kind, key, outcome, ...given, result: JSON.parse(result) };
  await journal.write(record as never);
}
