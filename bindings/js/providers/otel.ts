import { ProviderError } from "../errors.js";
import type { DecideOptions, Decision } from "../huncho/types.js";

/** OpenTelemetry's `SpanStatusCode.ERROR`. */
const ERROR = 2;

/** The part of an OpenTelemetry span that is used here. */
export interface Span {
  setAttributes(attributes: Record<string, string | number>): unknown;
  recordException(exception: Error): unknown;
  setStatus(status: { code: number; message?: string }): unknown;
  end(): unknown;
}

/** The part of an OpenTelemetry tracer that is used here. */
export interface Tracer {
  startActiveSpan<T>(name: string, run: (span: Span) => T): T;
}

/** What a span says of a decision. The state and the answers stay out of it. */
type Traced = Pick<Decision, "outcome" | "provider" | "model" | "ms" | "usage">;

/** Anything that decides as a huncho does. */
export interface Decider<I, D extends Traced = Decision> {
  readonly name: string;
  readonly decide: (input: I, options?: DecideOptions) => Promise<D>;
}

function bodiesIn(error: unknown): string[] {
  if (!ProviderError.isInstance(error)) return [];
  if (error.cause instanceof AggregateError) return error.cause.errors.flatMap(bodiesIn);
  return error.body ? [error.body] : [];
}

/** A server's complaint often quotes the request, and so the state. */
function withoutBodies(error: Error): Error {
  const message = bodiesIn(error).reduce((text, body) => text.replace(`: ${body}`, ""), error.message);
  if (message === error.message) return error;
  const { provider, retryable } = error as ProviderError;
  return new ProviderError(message, { provider, retryable });
}

/** Runs each `decide` in an active span named after the decider. Its children get none unless they are wrapped too. */
export function withTracing<I, D extends Traced>(decider: Decider<I, D>, tracer: Tracer): Decider<I, D> {
  const decide = (input: I, options?: DecideOptions) =>
    tracer.startActiveSpan(decider.name, async (span) => {
      try {
        const decision = await decider.decide(input, options);
        span.setAttributes({
          "huncho.outcome": decision.outcome,
          "huncho.provider": decision.provider,
          "huncho.model": decision.model,
          "huncho.ms": decision.ms,
          "huncho.usage.input_tokens": decision.usage.inputTokens,
          "huncho.usage.output_tokens": decision.usage.outputTokens,
        });
        return decision;
      } catch (thrown) {
        const error = thrown instanceof Error ? withoutBodies(thrown) : new Error(String(thrown));
        span.recordException(error);
        span.setStatus({ code: ERROR, message: error.message });
        throw thrown;
      } finally {
        span.end();
      }
    });
  return { name: decider.name, decide };
}
