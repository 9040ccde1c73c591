import { ConfigError, HunchoError, ProviderError } from "../errors.js";
import { described } from "../values.js";
import { stopwatch } from "./stopwatch.js";
import type { EvaluateRequest, EvaluateResult, Model, Provider, RawAnswer, Usage } from "./types.js";

export interface ProviderRequest extends EvaluateRequest {
  model: string;
}

export interface ProviderReply {
  answers: Record<string, RawAnswer>;
  usage?: Partial<Usage> | undefined;
  requestId?: string | undefined;
}

export interface ProviderOptions {
  name: string;
  defaultModel?: string | undefined;
  evaluate(request: ProviderRequest): ProviderReply | Promise<ProviderReply>;
}

/** Makes a provider of a function that answers questions. It times each call and gives failures one shape. */
export function createProvider({ name, defaultModel = "default", evaluate }: ProviderOptions): Provider {
  async function call(model: string, { state, questions, signal }: EvaluateRequest): Promise<EvaluateResult> {
    const elapsed = stopwatch();
    try {
      const { answers, usage, requestId } = await evaluate({ model, state, questions, ...(signal && { signal }) });
      return {
        provider: name,
        model,
        answers,
        usage: { inputTokens: usage?.inputTokens ?? 0, outputTokens: usage?.outputTokens ?? 0 },
        ms: elapsed(),
        ...(requestId !== undefined && { requestId }),
      };
    } catch (cause) {
      if (signal?.aborted) throw signal.reason;
      if (HunchoError.isInstance(cause)) throw cause;
      throw new ProviderError(`${name}: evaluate threw`, { provider: name, retryable: false, cause });
    }
  }

  function provider(id: string = defaultModel): Model {
    // Options given here by mistake would be sent and journalled as the model's name, key and all.
    if (typeof id !== "string")
      throw new ConfigError(`${name}: the model's id is ${described(id)}; give a string, and options to its factory`);
    return { provider: name, id, evaluate: (request) => call(id, request) };
  }
  return Object.defineProperties(provider, {
    name: { value: name },
    defaultModel: { value: defaultModel, enumerable: true },
  }) as Provider;
}
