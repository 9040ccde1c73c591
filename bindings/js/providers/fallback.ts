import { ConfigError, ProviderError } from "../errors.js";
import { stopwatch } from "../model/stopwatch.js";
import type { EvaluateRequest, EvaluateResult, Model } from "../model/types.js";

export interface FallbackOptions {
  /** Told of each model that could not be reached. A throw or rejection here goes to `console.error` only. */
  onUnreachable?: ((error: ProviderError, model: Model) => void) | undefined;
}

const isUnreachable = (error: unknown): error is ProviderError => ProviderError.isInstance(error) && error.retryable;

/** Nothing for a state that JSON cannot hold, which a model of one's own may still take. */
function jsonOf({ state }: EvaluateRequest): string | undefined {
  try {
    return JSON.stringify({ state });
  } catch {
    return undefined;
  }
}

/**
 * A model that asks each of `models` in turn until one can be reached. A reply of any kind ends the search, even a
 * refusal or a bad key: asking on until some model gives a usable answer would turn a no into a yes.
 * Results, and so decisions and their records, name the model that answered.
 */
export function fallback(models: readonly Model[], { onUnreachable }: FallbackOptions = {}): Model {
  if (!Array.isArray(models) || models.length === 0 || models.some((model) => typeof model?.evaluate !== "function")) {
    throw new ConfigError("fallback: give it a list of models, such as [jev(), openrouter()]");
  }
  const chain: Model[] = [...models];
  const report = async (error: ProviderError, model: Model) => onUnreachable?.(error, model);

  async function evaluate(request: EvaluateRequest): Promise<EvaluateResult> {
    const elapsed = stopwatch();
    const errors: ProviderError[] = [];
    const before = jsonOf(request);
    for (const model of chain) {
      request.signal?.throwIfAborted();
      try {
        // The caller may change the state while a model is failing, and the record has it as it was.
        const hasChanged = errors.length > 0 && before !== undefined && jsonOf(request) !== before;
        const asked = hasChanged ? { ...request, ...JSON.parse(before) } : request;
        return { ...(await model.evaluate(asked)), ms: elapsed() };
      } catch (error) {
        request.signal?.throwIfAborted();
        if (!isUnreachable(error)) throw error;
        errors.push(error);
        report(error, model).catch(console.error);
      }
    }
    const message = `fallback: no model could be reached (${errors.map((error) => error.message).join("; ")})`;
    throw new ProviderError(message, { provider: "fallback", retryable: true, cause: new AggregateError(errors) });
  }

  return { provider: "fallback", id: chain.map(({ provider, id }) => `${provider}/${id}`).join(","), evaluate };
}
