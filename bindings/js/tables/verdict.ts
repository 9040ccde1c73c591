import type { TableDefinition, TableVerdict } from "../generated/huncho.js";

/** What a table decided. Its own fields are the record to store. */
export class Verdict<Outputs = Record<string, unknown>> implements Omit<TableVerdict, "outputs"> {
  declare readonly tableId: string;
  declare readonly tableVersion: string;
  /** Every output, in a fresh copy. */
  declare readonly outputs: Outputs;
  /** The winning rule from 1, or null for the default. */
  declare readonly matchedRuleIndex: number | null;
  declare readonly matchedRuleAnnotation: string | null;
  declare readonly isDefault: boolean;

  /** @internal */
  constructor(id: string, version: string, outputs: Outputs, index: number | null, annotation: string | null) {
    this.tableId = id;
    this.tableVersion = version;
    this.outputs = outputs;
    this.matchedRuleIndex = index;
    this.matchedRuleAnnotation = annotation;
    this.isDefault = index === null;
  }

  /** `rule 2`, or `default, no rule matched`. */
  get ruleIdentity(): string {
    return this.isDefault ? "default, no rule matched" : `rule ${this.matchedRuleIndex}`;
  }
}

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;

/** @internal */
export function deepCopy(value: unknown): unknown {
  if (!isNested(value)) return value;
  if (value instanceof Date) return new Date(value);
  if (Array.isArray(value)) return value.map(deepCopy);
  // The spread makes each key an own one first, so that `__proto__` is assigned like any other.
  const copy: Record<string, unknown> = { ...value };
  for (const key of Object.keys(copy)) copy[key] = deepCopy(copy[key]);
  return copy;
}

/** @internal Makes a table's verdicts. The default comes first, so that a rule's number is its place. */
export class Verdicts<Outputs> {
  readonly #id: string;
  readonly #version: string;
  readonly #names: string[];
  /** Its keys are own ones already, so that `__proto__` is assigned like any other. */
  readonly #blank: Record<string, unknown>;
  /** Each rule's outputs in turn. An object for each rule would cost a large table most of its time in cache misses. */
  readonly #values: unknown[];
  readonly #annotations: (string | null)[] | undefined;
  readonly #isFlat: boolean;

  constructor({ id, version, outputs, rules, default: fallback }: TableDefinition) {
    this.#id = id;
    this.#version = version;
    this.#blank = Object.fromEntries(outputs.map(({ name }) => [name, null]));
    this.#names = Object.keys(this.#blank);
    const rows = [fallback ?? this.#blank, ...rules.map((rule) => rule.outputs)];
    this.#values = rows.flatMap((row) => this.#names.map((name) => deepCopy(row[name])));
    const annotations = [null, ...rules.map((rule) => rule.annotation)];
    this.#annotations = annotations.some((text) => text !== null) ? annotations : undefined;
    this.#isFlat = !this.#values.some(isNested);
  }

  of(rule: number): Verdict<Outputs> {
    const names = this.#names;
    const outputs = { ...this.#blank };
    for (let at = 0; at < names.length; at++) {
      const value = this.#values[rule * names.length + at];
      outputs[names[at] as string] = this.#isFlat ? value : deepCopy(value);
    }
    return new Verdict(this.#id, this.#version, outputs as Outputs, rule || null, this.#annotations?.[rule] ?? null);
  }
}
