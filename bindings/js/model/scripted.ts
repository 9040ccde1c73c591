import { ConfigError } from "../errors.js";
import { createProvider } from "./provider.js";
import type { EvaluateRequest, Model, RawAnswer } from "./types.js";

export interface ScriptEntry {
  readonly answers: Record<string, RawAnswer>;
}

/** A model for tests. Call `i` gets entry `i` of the script, then the last one forever. `requests` is a live log. */
export function scriptedModel(script: readonly ScriptEntry[]): { model: Model; requests: EvaluateRequest[] } {
  if (script.length === 0)
    throw new ConfigError("scriptedModel: the script is empty; give it at least one { answers }");
  const requests: EvaluateRequest[] = [];
  let calls = 0;
  const provider = createProvider({
    name: "scripted",
    defaultModel: "scripted",
    evaluate({ model: _, ...request }) {
      requests.push(request);
      return { answers: (script[Math.min(calls++, script.length - 1)] as ScriptEntry).answers };
    },
  });
  return { model: provider(), requests };
}
