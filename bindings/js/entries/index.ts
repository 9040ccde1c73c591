declare const PACKAGE_VERSION: string;

/** The version of this package. */
export const VERSION: string = PACKAGE_VERSION;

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
export type { Diagnostic, Location, Severity } from "../generated/huncho.js";
export * from "../model/provider.js";
export type * from "../model/types.js";
export * from "./node.js";
