// The work behind the view of a table or a DMN model.
import { type DmnModel, inputOf, type RecordingFrameReplay, type Table } from "huncho-wasm";
import { rowOf } from "./changes.js";
import { orMessage } from "./faults.js";
import type { TableDetail, TableModel, Trial } from "./types.js";

export function tableModel(table: Table): TableModel {
  const { hitPolicy, inputs, outputs, rules, facts } = table;
  const gaps = table.default ? table.check({ ignoreDefault: true }).findings : [];
  return {
    definition: { hitPolicy, inputs, outputs, rules, default: table.default },
    facts,
    report: table.check(),
    defaulted: gaps.flatMap(({ code, region }) => (code === "gap" && region ? [region] : [])),
    decisions: [],
  };
}

export function dmnModel(model: DmnModel, decision: string): TableModel {
  // A decision that is no table has nothing to check.
  const report = orMessage(() => model.check(decision));
  return {
    definition: undefined,
    facts: model.facts(decision),
    report: typeof report === "string" ? undefined : report,
    defaulted: [],
    decisions: model.decisions,
  };
}

export function tableDetail({ results }: RecordingFrameReplay, index: number): TableDetail | undefined {
  const result = results.ofRecord(index);
  return result && { kind: "table", index, row: rowOf(index, result), facts: inputOf(result.record) };
}

export function tryTable(table: Table, facts: object): Trial {
  const { verdict, error, inputs, rules } = table.explain(facts);
  const outputs = Object.entries(verdict?.outputs ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const result = verdict ? `${outputs.join(", ")} (${verdict.ruleIdentity})` : undefined;
  const taken = verdict?.matchedRuleIndex ? [verdict.matchedRuleIndex] : [];
  return { result, taken, error: error?.message, inputs, rules };
}

export function tryDecision(model: DmnModel, decision: string, facts: object): Trial {
  const { result, error, decisions } = model.explain(decision, facts);
  const { inputs = [], rules = [], taken = [] } = decisions.find(({ name }) => name === decision) ?? {};
  return {
    result: error ? undefined : JSON.stringify(result),
    taken,
    error: error?.message,
    inputs,
    rules,
  };
}
