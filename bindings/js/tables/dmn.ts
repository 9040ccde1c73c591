import { ConfigError } from "../errors.js";
import type { CheckOptions, DmnExplanation, TableReport } from "../generated/huncho.js";
import type { SourceOptions } from "../source.js";
import { described, isObject, optionalText } from "../values.js";
import * as wasm from "../wasm/index.js";
import { analysisOptions } from "./analysis.js";
import { sendDmnFacts } from "./facts.js";
import { sourceText } from "./source.js";
import { deepCopy } from "./verdict.js";

interface Found {
  position: number;
  paths: string[][];
  looksInside: Uint32Array;
  /** Each result that has been met, by the rule that settles it. */
  results: Map<number, unknown>;
}

const withDates = (_: string, value: unknown): unknown =>
  isObject(value) && typeof value.$date === "string" && Object.keys(value).length === 1 ? new Date(value.$date) : value;

/** A DMN model. Its memory is freed when it is garbage, or at once by `using` or `[Symbol.dispose]()`. */
export class DmnModel implements Disposable {
  /** The names of the decisions. */
  readonly decisions: readonly string[];

  #held: wasm.DmnCore | undefined;
  readonly #found = new Map<string, Found>();

  /** @internal */
  constructor(core: wasm.DmnCore) {
    this.#held = core;
    this.decisions = core.names();
  }

  /** @internal */
  get core(): wasm.DmnCore {
    if (!this.#held) throw new ConfigError("the DMN model has been disposed; load it again");
    return this.#held;
  }

  #find(decision: string): Found {
    let found = this.#found.get(decision);
    if (!found) {
      if (typeof decision !== "string") throw new TypeError(`name a decision first, not ${described(decision)}`);
      const position = this.core.find(decision);
      const [paths, looksInside] = [JSON.parse(this.core.facts(position)), this.core.looksInside(position)];
      found = { position, paths, looksInside, results: new Map() };
      this.#found.set(decision, found);
    }
    return found;
  }

  /** The path of each fact that a decision reads, itself or through those that it requires. */
  facts(decision: string): string[][] {
    return this.#find(decision).paths.map((path) => [...path]);
  }

  /** @internal For each of its `facts`, 1 if it looks inside a list or an object there. */
  looksInside(decision: string): Uint32Array {
    return this.#find(decision).looksInside;
  }

  /** The result of the decision with this name or id. The type argument is taken on trust. */
  evaluate<Result = unknown>(decision: string, facts: object): Result {
    const { position, paths, looksInside, results } = this.#find(decision);
    const start = sendDmnFacts(facts, paths, looksInside);
    const rule = this.core.select(position, start);
    const known = results.get(rule);
    if (known !== undefined) return deepCopy(known) as Result;
    const json = this.core.evaluate(position, start);
    const result = JSON.parse(json, json.includes('"$date"') ? withDates : undefined);
    if (rule >= 0) results.set(rule, deepCopy(result));
    return result;
  }

  /** What each decision on the way computed, and where nulls arose. A fault is reported, not thrown. */
  explain(decision: string, facts: object): DmnExplanation {
    const { position, paths, looksInside } = this.#find(decision);
    const start = sendDmnFacts(facts, paths, looksInside);
    return this.core.explain(position, start);
  }

  /** Gaps, overlaps and rules that never win in a decision's table. Columns count as independent. */
  check(decision: string, options: CheckOptions = {}): TableReport {
    const settled = analysisOptions(options);
    return this.core.check(this.#find(decision).position, settled);
  }

  [Symbol.dispose](): void {
    this.#held?.free();
    this.#held = undefined;
  }
}

/** Loads a model from the text of a DMN XML file. */
export function loadDmn(xml: string, options: SourceOptions = {}): DmnModel {
  return new DmnModel(new wasm.DmnCore(sourceText(xml, "loadDmn"), optionalText(options.file)));
}
