import type { Recording } from "../generated/huncho.js";
import type { DmnModel } from "../tables/dmn.js";
import { member, own } from "../tables/facts.js";
import type { Table } from "../tables/table.js";
import type { Verdict } from "../tables/verdict.js";
import { described, isObject, setOwn } from "../values.js";
import { checkedKey, fault, Log, type RecorderOptions } from "./log.js";
import { encoded, encodedOpaquely, keyOfPath, pathOfKey } from "./values.js";

export interface RecordOptions {
  /** What the call is about. Flaps are counted, and shards cut, by key. `"default"` if left out. */
  readonly key?: string | undefined;
}

function keyIn(options: RecordOptions = {}): string {
  if (!isObject(options)) throw fault(`the options are ${described(options)}; give the key as { key }`);
  return checkedKey(options.key === undefined ? "default" : options.key);
}

type Keeper = (context: unknown) => Pick<Recording, "facts" | "complete">;

/** Copies the facts at `paths`, as the table or the DMN decision sees them. Only the latter has `looksInside`. */
function keeperOf(
  paths: readonly (readonly string[])[],
  keep: RecorderOptions["keep"],
  looksInside?: Uint32Array,
): Keeper {
  const isDmn = looksInside !== undefined;
  const asked = keep === "all" ? [] : (keep ?? []).map(pathOfKey);
  const isAsked = (path: readonly string[]): boolean =>
    keep === "all" || asked.some((start) => start.every((step, depth) => step === path[depth]));
  const listed = (paths: readonly (readonly string[])[]) =>
    paths.map((path, at) => ({ path, key: keyOfPath(path), isWhole: isAsked(path) || looksInside?.[at] === 1 }));
  const fixed = listed([...paths, ...asked]);
  const step = isDmn ? member : own;
  return (context) => {
    const everything = keep === "all" && isObject(context) && listed(Object.keys(context).map((key) => [key]));
    const facts: Record<string, unknown> = {};
    for (const { path, key, isWhole } of everything ? [...everything, ...fixed] : fixed) {
      let value = own(context, path[0] as string);
      for (let depth = 1; depth < path.length && value !== undefined; depth++)
        value = step(value, path[depth] as string);
      setOwn(facts, key, isWhole ? encoded(value, isDmn) : encodedOpaquely(value, isDmn));
    }
    return keep === "all" ? { facts, complete: true } : { facts };
  };
}

/** A table whose verdicts are recorded. */
export class TableRecorder<Facts = object, Outputs = Record<string, unknown>> {
  readonly table: Table<Facts, Outputs>;
  readonly #log: Log;
  readonly #keeper: Keeper;
  /** The JSON of each rule's verdict, with the default's first. */
  readonly #verdicts: string[] = [];

  /** @internal */
  constructor(table: Table<Facts, Outputs>, { journal, name = table.id, keep }: RecorderOptions) {
    this.table = table;
    this.#log = new Log(journal, name, "table");
    this.#keeper = keeperOf(table.facts, keep);
  }

  /** The table's verdict, once it is in the journal. A call that fails is not recorded. */
  async evaluate(facts: Facts, options?: RecordOptions): Promise<Verdict<Outputs>> {
    const verdict = this.table.evaluate(facts);
    const rule = verdict.matchedRuleIndex ?? 0;
    this.#verdicts[rule] ??= JSON.stringify(verdict);
    await this.#log.write(keyIn(options), this.#keeper(facts), this.#verdicts[rule]);
    return verdict;
  }
}

/** A DMN model whose results are recorded, each under the name of its decision. */
export class DmnRecorder {
  readonly model: DmnModel;
  readonly #options: RecorderOptions;
  /** By the name of the decision. */
  readonly #decisions = new Map<string, { log: Log; keeper: Keeper }>();

  /** @internal */
  constructor(model: DmnModel, options: RecorderOptions) {
    this.model = model;
    this.#options = options;
  }

  /** The decision's result, once it is in the journal. A call that fails is not recorded. */
  async evaluate<Result = unknown>(decision: string, facts: object, options?: RecordOptions): Promise<Result> {
    const result = this.model.evaluate<Result>(decision, facts);
    const { log, keeper } = this.#recordingOf(this.model.decisions[this.model.core.find(decision)] as string);
    await log.write(keyIn(options), keeper(facts), JSON.stringify(encoded(result)));
    return result;
  }

  #recordingOf(decision: string): { log: Log; keeper: Keeper } {
    const known = this.#decisions.get(decision);
    if (known) return known;
    const [{ journal, name, keep }, [other]] = [this.#options, this.#decisions.keys()];
    // Replay would take the records of both for those of one.
    if (name !== undefined && other !== undefined)
      throw fault(`the name "${name}" marks the records of "${other}"; give "${decision}" a recorder of its own`);
    const log = new Log(journal, name ?? decision, "dmn");
    const recording = { log, keeper: keeperOf(this.model.facts(decision), keep, this.model.looksInside(decision)) };
    this.#decisions.set(decision, recording);
    return recording;
  }
}
