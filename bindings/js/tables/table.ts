import { ConfigError } from "../errors.js";
import type {
  CheckOptions,
  DiffOptions,
  HitPolicy,
  Provenance,
  TableDefinition,
  TableDiff,
  TableExplanation,
  TableInput,
  TableOutput,
  TableReport,
  TableRule,
} from "../generated/huncho.js";
import type { SourceOptions } from "../source.js";
import { described, optionalText } from "../values.js";
import * as wasm from "../wasm/index.js";
import { analysisOptions } from "./analysis.js";
import { FactReader } from "./facts.js";
import { sourceText } from "./source.js";
import { type Verdict, Verdicts } from "./verdict.js";

type AnyOutputs = Record<string, unknown>;

/** A `TableExplanation` whose verdict is as `evaluate` gives it. */
export type Explained<Outputs = AnyOutputs> = Omit<TableExplanation, "verdict"> & { verdict: Verdict<Outputs> | null };

/**
 * A decision table. Its fields are a copy of what the file says: changing them changes no verdict.
 * Its memory is freed when it is garbage, or at once by `using` or `[Symbol.dispose]()`.
 */
export class Table<Facts = object, Outputs = AnyOutputs> implements TableDefinition, Disposable {
  declare readonly id: string;
  declare readonly name: string | null;
  declare readonly version: string;
  declare readonly hitPolicy: HitPolicy;
  declare readonly inputs: TableInput[];
  declare readonly outputs: TableOutput[];
  declare readonly rules: TableRule[];
  declare readonly default: AnyOutputs | null;
  declare readonly source: string | null;
  declare readonly provenance: Provenance | null;
  /** The path of each fact that the inputs read, such as `["order", "total"]`. */
  declare readonly facts: string[][];

  #held: wasm.TableCore | undefined;
  readonly #reader: FactReader;
  readonly #verdicts: Verdicts<Outputs>;

  /** @internal */
  constructor(core: wasm.TableCore) {
    const definition = core.definition();
    Object.assign(this, definition);
    this.#held = core;
    this.#reader = new FactReader(definition.facts, JSON.parse(core.namedTexts()));
    this.#verdicts = new Verdicts(definition);
  }

  /** @internal */
  get core(): wasm.TableCore {
    if (!this.#held) throw new ConfigError(`table '${this.id}' has been disposed; load it again`);
    return this.#held;
  }

  /** The verdict on `facts`. Any fault is a `TableEvalError`, and never yields the default. */
  evaluate(facts: Facts): Verdict<Outputs> {
    const start = this.#reader.send(facts);
    const reserved = this.#reader.reservedKey;
    const rule = reserved === undefined ? this.core.select(start) : -1;
    if (rule < 0) this.core.raise(start, reserved);
    return this.#verdicts.of(rule);
  }

  /** The computed inputs and, for each rule, which cell failed on which value. A fault is reported, not thrown. */
  explain(facts: Facts): Explained<Outputs> {
    const start = this.#reader.send(facts);
    const reserved = this.#reader.reservedKey;
    const explanation = this.core.explain(start, reserved);
    const verdict = explanation.verdict && this.#verdicts.of(explanation.verdict.matchedRuleIndex ?? 0);
    return { ...explanation, verdict };
  }

  /** Gaps, overlaps, cells that fail and rules that never win, each with an example. Columns count as independent. */
  check(options: CheckOptions = {}): TableReport {
    const settled = analysisOptions(options);
    return this.core.check(settled);
  }

  [Symbol.dispose](): void {
    this.#held?.free();
    this.#held = undefined;
  }
}

/** Loads a table from the text of a `.dmn.yaml` file. The type arguments are taken on trust. */
export function loadTable<Facts = object, Outputs = AnyOutputs>(
  text: string,
  options: SourceOptions = {},
): Table<Facts, Outputs> {
  return new Table(new wasm.TableCore(sourceText(text, "loadTable"), optionalText(options.file)));
}

/** The regions of input in which two versions of a table disagree. Throws if their inputs differ. */
export function diff(old: Table<never, unknown>, next: Table<never, unknown>, options: DiffOptions = {}): TableDiff {
  for (const table of [old, next]) {
    if (!(table instanceof Table)) throw new TypeError(`diff takes two tables from loadTable, not ${described(table)}`);
  }
  const settled = analysisOptions(options);
  return old.core.diff(next.core, settled);
}
