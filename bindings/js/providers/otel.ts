import type { Usage } from "../model/types.js";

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
export interface TracedDecision {
  readonly outcome: string;
  readonly provider: string;
  readonly model: string;
  readonly ms: number;
  readonly usage: Usage;
}

export interface DeciderOptions {
  key?: string;
  signal?: AbortSignal;
  previous?: string | null;
  parentId?: string;
}

/** Anything that decides as a huncho does. */
export interface Decider<I, D extends TracedDecision = TracedDecision> {
  readonly name: string;
  decide(input: I, options?: DeciderOptions): Promise<D>;
}

/** Runs each `decide` in an active span named after the decider. Its children get none unless they are wrapped too. */
export function withTracing<I, D extends TracedDecision>(decider: Decider<I, D>, tracer: Tracer): Decider<I, D> {
  const decide = (input: I, options?: DeciderOptions) =>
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
        const error = thrown instanceof Error ? thrown : new Error(String(thrown));
        span.recordException(error);
        span.setStatus({ code: ERROR, message: error.message });
        throw thrown;
      } finally {
        span.end();
      }
    });
  return { name: decider.name, decide };
}
