import type { Recording } from "../generated/huncho.js";
import type { DmnModel } from "../tables/dmn.js";
import { member, own } from "../tables/facts.js";
import type { Table } from "../tables/table.js";
import type { Verdict } from "../tables/verdict.js";
import { isObject, setOwn } from "../values.js";
import { checkedKey, type RecorderOptions, store } from "./log.js";
import { encoded, keyOfPath, pathOfKey } from "./values.js";

export interface RecordOptions {
  /** What the call is about. Flaps are counted, and shards cut, by key. `"default"` if left out. */
  readonly key?: string | undefined;
}

type Keeper = (context: unknown) => Pick<Recording, "facts" | "complete">;

/** Copies the facts at `paths`, as the table or the DMN decision sees them. */
function keeperOf(paths: readonly (readonly string[])[], keep: RecorderOptions["keep"], isDmn: boolean): Keeper {
  const listed = (paths: readonly (readonly string[])[]) => paths.map((path) => ({ path, key: keyOfPath(path) }));
  const fixed = listed([...paths, ...(keep === "all" ? [] : (keep ?? []).map(pathOfKey))]);
  const step = isDmn ? member : own;
  return (context) => {
    const everything = keep === "all" && isObject(context) ? listed(Object.keys(context).map((key) => [key])) : [];
    const facts: Record<string, unknown> = {};
    for (const { path, key } of [...everything, ...fixed]) {
      let value = own(context, path[0] as string);
      for (let depth = 1; depth < path.length && value !== undefined; depth++)
        value = step(value, path[depth] as string);
      setOwn(facts, key, encoded(value, isDmn));
    }
    return keep === "all" ? { facts, complete: true } : { facts };
  };
}

/** A table whose verdicts are recorded. */
export class TableRecorder<Facts = object, Outputs = Record<string, unknown>> {
  readonly table: Table<Facts, Outputs>;
  readonly #options: RecorderOptions;
  readonly #keeper: Keeper;

  /** @internal */
  constructor(table: Table<Facts, Outputs>, options: RecorderOptions) {
    this.table = table;
    this.#options = options;
    this.#keeper = keeperOf(table.core.definition().facts, options.keep, false);
  }

  /** The table's verdict, once it is in the journal. A call that fails is not recorded. */
  async evaluate(facts: Facts, { key = "default" }: RecordOptions = {}): Promise<Verdict<Outputs>> {
    const verdict = this.table.evaluate(facts);
    const { journal, name = verdict.tableId } = this.#options;
    const head = { huncho: name, kind: "table", key: checkedKey(key) } as const;
    await store(journal, head, this.#keeper(facts), JSON.stringify(verdict));
    return verdict;
  }
}

/** A DMN model whose results are recorded, each under the name of its decision. */
export class DmnRecorder {
  readonly model: DmnModel;
  readonly #options: RecorderOptions;
  readonly #keepers = new Map<string, Keeper>();

  /** @internal */
  constructor(model: DmnModel, options: RecorderOptions) {
    this.model = model;
    this.#options = options;
  }

  /** The decision's result, once it is in the journal. A call that fails is not recorded. */
  async evaluate<Result = unknown>(
    decision: string,
    facts: object,
    { key = "default" }: RecordOptions = {},
  ): Promise<Result> {
    const { model } = this;
    const result = model.evaluate<Result>(decision, facts);
    const keeper = this.#keepers.get(decision) ?? keeperOf(model.facts(decision), this.#options.keep, true);
    this.#keepers.set(decision, keeper);
    const { journal, name = model.decisions[model.core.find(decision)] as string } = this.#options;
    const head = { huncho: name, kind: "dmn", key: checkedKey(key) } as const;
    await store(journal, head, keeper(facts), JSON.stringify(encoded(result)));
    return result;
  }
}
