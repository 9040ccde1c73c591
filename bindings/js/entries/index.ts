declare const PACKAGE_VERSION: string;

/** The version of this package. */
export const VERSION: string = PACKAGE_VERSION;

export { type Asked, ask, choice, noul, score, wrapAnswers } from "../answers/questions.js";
export type * from "../answers/types.js";
export * from "../compose.js";
export {
  AnswerError,
  ConfigError,
  DecisionTableError,
  FeelValidationError,
  HunchoError,
  PolicyError,
  ProviderError,
  TableEvalError,
} from "../errors.js";
export { type CalibrateOptions, type Calibration, calibrate } from "../evidence/calibrate.js";
export { type Label, type Labels, memoryLabels } from "../evidence/labels.js";
export * from "../evidence/parse.js";
export * from "../evidence/survey.js";
export { mergeSweeps, type Sweep, type SweepGoal, type SweepOptions, sweep, sweepShard } from "../evidence/sweep.js";
export type { TruthCallback } from "../evidence/truths.js";
export type {
  Candidates,
  Certainty,
  ClauseExplanation,
  ClauseStatus,
  Constraints,
  Costs,
  Diagnostic,
  Explanation,
  Flaps,
  Gain,
  Location,
  Outline,
  PreviousFrom,
  ReplaySummary,
  Severity,
  SweepRow,
  SweepTally,
  Via,
} from "../generated/huncho.js";
export { sha256, stableStringify } from "../hash.js";
export { type AnyHuncho, type Huncho, huncho } from "../huncho/huncho.js";
export type * from "../huncho/types.js";
export { type Frame, parseJournal, shardOf } from "../journal/frame.js";
export * from "../journal/load.js";
export * from "../journal/memory.js";
export type * from "../journal/types.js";
export * from "../model/provider.js";
export type * from "../model/types.js";
export * from "../policy/file.js";
export { type ClauseThresholds, type Policy, policy, type Retuning } from "../policy/policy.js";
export * from "../providers/fallback.js";
export * from "../record/index.js";
export type {
  FrameReplay,
  FrameResults,
  Replay,
  ReplayResult,
  TimelineRow,
} from "../replay/replay.js";
export * from "../rules/index.js";
export * from "../settings/index.js";
export { type Shape, shape } from "../shape.js";
export type { SourceOptions } from "../source.js";
export * from "../tables/index.js";
export * from "./gateway.js";
export * from "./jev.js";
export * from "./node.js";
export * from "./openai.js";
export * from "./openrouter.js";
export * from "./otel.js";
