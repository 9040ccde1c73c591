export type {
  CheckOptions,
  ColumnType,
  DecisionExplanation,
  DiffOptions,
  DmnExplanation,
  FailedCell,
  HitPolicy,
  InputExplanation,
  Provenance,
  TableDefinition,
  TableDiff,
  TableDifference,
  TableDifferences,
  TableExplanation,
  TableFinding,
  TableInput,
  TableOutput,
  TableReport,
  TableResult,
  TableRule,
  TableRuleExplanation,
  TableRuleStatus,
  TableVerdict,
} from "../generated/huncho.js";
export { type DmnModel, loadDmn } from "./dmn.js";
export { diff, type Explained, loadTable, type Table } from "./table.js";
export type { Verdict } from "./verdict.js";
