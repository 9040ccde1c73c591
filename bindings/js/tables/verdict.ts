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

function deepCopy(value: unknown): unknown {
  if (!isNested(value)) return value;
  if (Array.isArray(value)) return value.map(deepCopy);
  // The spread makes each key an own one first, so that `__proto__` is assigned like any other.
  const copy: Record<string, unknown> = { ...value };
  for (const key of Object.keys(copy)) copy[key] = deepCopy(copy[key]);
  return copy;
}

/** @internal Makes a table's verdicts. Its lists start with the default, so that a rule's number is its place. */
export class Verdicts<Outputs> {
  readonly #id: string;
  readonly #version: string;
  readonly #outputs: object[];
  readonly #annotations: (string | null)[];
  readonly #isFlat: boolean;

  constructor(table: TableDefinition) {
    this.#id = table.id;
    this.#version = table.version;
    this.#outputs = deepCopy([table.default ?? {}, ...table.rules.map((rule) => rule.outputs)]) as object[];
    this.#annotations = [null, ...table.rules.map((rule) => rule.annotation)];
    this.#isFlat = !this.#outputs.some((outputs) => Object.values(outputs).some(isNested));
  }

  of(rule: number): Verdict<Outputs> {
    const outputs = this.#isFlat ? { ...this.#outputs[rule] } : deepCopy(this.#outputs[rule]);
    return new Verdict(this.#id, this.#version, outputs as Outputs, rule || null, this.#annotations[rule] ?? null);
  }
}
