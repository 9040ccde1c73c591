import type { Diagnostic } from "./generated/huncho.js";

/** Shared by every copy of the package, and by huncho itself, so that `isInstance` works where `instanceof` cannot. */
const MARK = Symbol.for("huncho.error");

const markOf = (value: unknown): unknown =>
  typeof value === "object" && value !== null ? (value as Record<symbol, unknown>)[MARK] : undefined;

export interface HunchoErrorOptions extends ErrorOptions {
  diagnostic?: Diagnostic;
}

/** The base of every error that this package throws on purpose. */
export class HunchoError extends Error {
  /** The code, cause, place and fix as data. Present on errors that the core raised. */
  declare readonly diagnostic?: Diagnostic;

  constructor(message?: string, options?: HunchoErrorOptions) {
    super(message, options);
    if (options?.diagnostic) this.diagnostic = options.diagnostic;
  }

  /** Like `instanceof`, but also true for an error from another copy of the package. */
  static isInstance = (error: unknown): error is HunchoError => typeof markOf(error) === "string";
}

const marked =
  <E>(name: string) =>
  (error: unknown): error is E =>
    markOf(error) === name;

/** A policy, file or option that cannot work. */
export class ConfigError extends HunchoError {
  static override isInstance = marked<ConfigError>("ConfigError");
  declare name: "ConfigError";
}

/** No clause is active and the policy has no `else`. */
export class PolicyError extends HunchoError {
  static override isInstance = marked<PolicyError>("PolicyError");
  declare name: "PolicyError";
  /** In a replay, the record that could not be decided. */
  declare place?: string;
}

/** An answer or a label that cannot be used. */
export class AnswerError extends HunchoError {
  static override isInstance = marked<AnswerError>("AnswerError");
  declare name: "AnswerError";
}

/** A decision table that cannot be read, or whose structure is wrong. */
export class DecisionTableError extends HunchoError {
  static override isInstance = marked<DecisionTableError>("DecisionTableError");
  declare name: "DecisionTableError";
}

/** A table expression or cell that is malformed or not allowed. */
export class FeelValidationError extends HunchoError {
  static override isInstance = marked<FeelValidationError>("FeelValidationError");
  declare name: "FeelValidationError";
}

/** A table that cannot be evaluated on the given facts. */
export class TableEvalError extends HunchoError {
  static override isInstance = marked<TableEvalError>("TableEvalError");
  declare name: "TableEvalError";
}

export interface ProviderErrorOptions extends HunchoErrorOptions {
  provider: string;
  /** Whether the same call may succeed later. */
  retryable: boolean;
  status?: number | undefined;
  requestId?: string | undefined;
  /** The start of the reply. */
  body?: string | undefined;
}

/** A model that failed to answer. */
export class ProviderError extends HunchoError {
  static override isInstance = marked<ProviderError>("ProviderError");
  declare name: "ProviderError";

  readonly provider: string;
  readonly retryable: boolean;
  declare readonly status?: number;
  declare readonly requestId?: string;
  declare readonly body?: string;

  constructor(message: string, options: ProviderErrorOptions) {
    super(message, options);
    this.provider = options.provider;
    this.retryable = options.retryable;
    if (options.status !== undefined) this.status = options.status;
    if (options.requestId !== undefined) this.requestId = options.requestId;
    if (options.body !== undefined) this.body = options.body;
  }
}

const CLASSES = {
  HunchoError,
  ConfigError,
  PolicyError,
  AnswerError,
  DecisionTableError,
  FeelValidationError,
  TableEvalError,
};

// Names come from the keys because a minifier renames classes.
for (const [name, errorClass] of Object.entries({ ...CLASSES, ProviderError })) {
  Object.defineProperties(errorClass.prototype, {
    name: { value: name, writable: true, configurable: true },
    [MARK]: { get: () => name },
  });
}

/** @internal The error for a fault in the core. A caller that knows the provider rethrows a `ProviderError` with it. */
export function errorFromCore(className: string, message: string, diagnostic: Diagnostic): Error {
  if (className === "SyntaxError") return Object.assign(new SyntaxError(message), { diagnostic });
  if (className === "TypeError") return Object.assign(new TypeError(message), { diagnostic });
  if (className === "ProviderError") return new ProviderError(message, { provider: "", retryable: false, diagnostic });
  return new CLASSES[className as keyof typeof CLASSES](message, { diagnostic });
}
