import type { TableDefinition, TableRule, TableVerdict } from "../generated/huncho.js";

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

/** @internal Makes the verdicts of one rule, or of the default if `index` is 0. */
export class Template<Outputs> {
  readonly #id: string;
  readonly #version: string;
  readonly #index: number | null;
  readonly #annotation: string | null;
  readonly #outputs: object;
  readonly #isFlat: boolean;

  constructor(table: TableDefinition, index: number, { outputs, annotation }: Omit<TableRule, "cells">) {
    this.#id = table.id;
    this.#version = table.version;
    this.#index = index || null;
    this.#annotation = annotation;
    this.#outputs = deepCopy(outputs) as object;
    this.#isFlat = !Object.values(outputs).some(isNested);
  }

  verdict(): Verdict<Outputs> {
    const outputs = this.#isFlat ? { ...this.#outputs } : deepCopy(this.#outputs);
    return new Verdict(this.#id, this.#version, outputs as Outputs, this.#index, this.#annotation);
  }
}
