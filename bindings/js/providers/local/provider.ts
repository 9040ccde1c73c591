import { unlessAborted } from "../../abort.js";
import { ConfigError, ProviderError } from "../../errors.js";
import { createProvider, type ProviderReply, type ProviderRequest } from "../../model/provider.js";
import type { Provider, RawAnswer } from "../../model/types.js";
import * as wasm from "../../wasm/index.js";
import { aboutQuestion, inCore } from "../faults.js";
import { textOf } from "../json.js";
import { loadReader } from "./load.js";
import type { LocalOptions } from "./options.js";
import type { Reader } from "./readers.js";

const provider = "local";
const DEFAULT_MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33";
/** An answer that rests on less of the state than this is about the criteria alone. */
const LEAST_ROOM = 64;

/** A provider that runs a zero-shot classifier in this process. It needs `@huggingface/transformers`, and no key. */
export function createLocal(options: LocalOptions = {}): Provider {
  const { defaultModel = DEFAULT_MODEL, longState = "cut" } = options;
  if (longState !== "cut" && longState !== "refuse")
    throw new ConfigError('local: longState must be "cut" or "refuse"');
  const loads = new Map<string, Promise<Reader>>();

  function load(id: string): Promise<Reader> {
    let loading = loads.get(id);
    if (!loading) {
      loading = loadReader(id, options);
      loads.set(id, loading);
      loading.catch(() => loads.delete(id));
    }
    return loading;
  }

  async function evaluate({ model, state, questions, signal }: ProviderRequest): Promise<ProviderReply> {
    signal?.throwIfAborted();
    const text = textOf(state);
    const asked = Object.entries(questions).map(([id, question]) => {
      const [about, json] = [aboutQuestion(provider, id), JSON.stringify(question)];
      return { id, about, json, hypotheses: inCore(about, () => wasm.hypotheses(json)) };
    });
    const reader = await unlessAborted(load(model), signal);
    const premise = reader.encoder.premise(text);
    const failure = { provider, retryable: false };
    const answers: [string, RawAnswer][] = [];
    let inputTokens = 0;
    for (const { id, about, json, hypotheses } of asked) {
      const room = reader.encoder.roomBeside(hypotheses);
      if (room < LEAST_ROOM) throw new ConfigError(`${about}: its criteria leave no room for the state; shorten them`);
      if (longState === "refuse" && (premise.isCut || premise.tokens > room)) {
        throw new ProviderError(`${about}: the state is longer than the ${room} tokens that fit; shorten it`, failure);
      }
      const outputs: number[][] = [];
      for (const inputs of reader.inputsFor(premise, hypotheses, room)) {
        outputs.push(Array.from(await unlessAborted(reader.run(inputs), signal)));
        inputTokens += inputs.tokens;
      }
      answers.push([id, inCore(about, () => reader.answer(json, Float64Array.from(outputs.flat())), failure)]);
    }
    return { answers: Object.fromEntries(answers), usage: { inputTokens } };
  }

  return createProvider({ name: provider, defaultModel, evaluate });
}

/** A small English classifier, downloaded at first use. */
export const local: Provider = /* @__PURE__ */ createLocal();
