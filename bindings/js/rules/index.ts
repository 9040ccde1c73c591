export type {
  Action,
  ComparisonOperator,
  ComparisonResult,
  DefaultAction,
  ProtocolExplanation,
  ProtocolState,
  Regime,
  RuleExplanation,
  RuleHistory,
  RuleLogic,
  RuleReason,
  RulesExplanation,
  RulesState,
  ScpnLayer,
  ScpnLayerRoles,
  ScpnState,
  SupervisorExplanation,
  SupervisorLevel,
  SupervisorState,
  TransitionExplanation,
  TransitionReason,
} from "../generated/huncho.js";
export type { RegimeName } from "./input.js";
export { loadSupervisor, type SupervisorOptions } from "./load.js";
export type { MetricCheckOptions, MetricPolicy } from "./loaded.js";
export type { Metrics } from "./metrics.js";
export type { ProtocolStep } from "./output.js";
export { loadProtocol, type Protocol, type ProtocolRun } from "./protocol.js";
export { loadRules, type Rules, type RulesInput, type RulesRun } from "./rules.js";
export { scpnMetrics } from "./scpn.js";
export type { Supervisor, SupervisorInput, SupervisorRun, SupervisorStep } from "./supervisor.js";
