// What the worker and the page say to each other.
import type {
  Calibration,
  ClauseThresholds,
  Diagnostic,
  Explanation,
  FileKind,
  Histogram,
  InputExplanation,
  Outline,
  RecordingSummary,
  ReplaySummary,
  Sweep,
  TableDefinition,
  TableReport,
  TableRuleExplanation,
  Via,
} from "huncho-wasm";

export interface Progress {
  readonly label: string;
  /** From 0 to 1. */
  readonly done: number;
}

export interface JournalInfo {
  readonly file: string;
  readonly length: number;
  /** Each name that has records, and how many. */
  readonly names: readonly (readonly [string, number])[];
  readonly tornLines: readonly number[];
}

export interface Opened {
  readonly policy?: { readonly file: string; readonly text: string } | undefined;
  readonly isNewJournal?: boolean;
  readonly journal: JournalInfo | undefined;
  readonly labels: { readonly file: string; readonly length: number } | undefined;
}

export interface Move {
  readonly clause: number;
  readonly thresholds: ClauseThresholds;
}

export interface Request {
  readonly text: string;
  /** Thresholds to write into the text first. */
  readonly moves: readonly Move[];
  /** Which page of the changed decisions. */
  readonly page: number;
  /** Which decision of a DMN model. */
  readonly decision: string | undefined;
  /** The name that a recorder was given, if that is not the file's own. */
  readonly recordedAs: string | undefined;
}

export interface Row {
  /** The record's place in the journal. */
  readonly index: number;
  readonly t: string;
  readonly key: string;
  readonly recorded: string;
  readonly replayed: string;
  readonly via: Via;
  readonly changed: boolean;
  /** What was decided on, if the journal kept it. */
  readonly about: string;
}

export interface Replayed {
  readonly summary: ReplaySummary & Partial<RecordingSummary>;
  readonly changes: readonly Row[];
  readonly page: number;
  readonly pages: number;
  /** The record to show until one is chosen. */
  readonly first: number;
}

export interface TableModel {
  readonly definition: Pick<TableDefinition, "hitPolicy" | "inputs" | "outputs" | "rules" | "default"> | undefined;
  readonly facts: readonly (readonly string[])[];
  readonly report: TableReport | undefined;
  /** The inputs that no rule matches and the default takes, as a cell for each. */
  readonly defaulted: readonly Record<string, string>[];
  readonly decisions: readonly string[];
}

export interface View {
  readonly kind: FileKind;
  /** The name that its records carry. */
  readonly name: string;
  readonly outline?: Outline;
  /** By clause. */
  readonly histograms?: readonly (Histogram | undefined)[];
  readonly table?: TableModel;
  readonly replayed?: Replayed | undefined;
  /** Why the journal cannot be replayed. */
  readonly fault?: string;
}

export interface Analysis {
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
  /** Absent if the text does not load. */
  readonly view?: View;
}

export interface ClauseDetail {
  readonly kind: "clauses";
  readonly index: number;
  readonly rows: readonly (Row & { readonly previous: string | undefined; readonly explanation: Explanation })[];
}

export interface TableDetail {
  readonly kind: "table";
  readonly index: number;
  readonly row: Row;
  readonly facts: Record<string, unknown>;
}

export interface Step extends Row {
  readonly recordedRegime: string;
  readonly regime: string;
  readonly fired: readonly string[];
  readonly metrics: Readonly<Record<string, number>>;
}

export interface RunDetail {
  readonly kind: "run";
  readonly index: number;
  readonly steps: readonly Step[];
  /** The transitions, then the rules. */
  readonly names: readonly string[];
  readonly message: string | undefined;
  readonly reasons: readonly { readonly name: string; readonly fires: boolean; readonly message: string }[];
}

export type Detail = ClauseDetail | TableDetail | RunDetail;

export interface Trial {
  readonly result: string | undefined;
  /** The rules that the hit policy took, from 1. */
  readonly taken: readonly number[];
  readonly error: string | undefined;
  readonly inputs: readonly InputExplanation[];
  readonly rules: readonly TableRuleExplanation[];
}

export interface Evidence {
  readonly clause: number;
  /** The thresholds that were tried, for `enter` and for `exit`. */
  readonly grid: readonly number[];
  /** The result, or why there is none. */
  readonly sweep: Sweep | string;
  readonly calibration: (Calibration & { readonly selector: string }) | string;
}
