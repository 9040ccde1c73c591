import type { Network } from "@huggingface/transformers";
import type { RawAnswer } from "../../model/types.js";
import * as wasm from "../../wasm/index.js";
import type { Encoder, Inputs, Premise } from "./encoder.js";

/** A loaded model, and the way in which its kind answers a question. */
export interface Reader {
  encoder: Encoder;
  /** Each is run by itself, because padding a batch moves the scores of a quantised model. */
  inputsFor(premise: Premise, hypotheses: readonly string[], room: number): Inputs[];
  run(inputs: Inputs): Promise<ArrayLike<number>>;
  /** The answer to `question`, which is JSON, in the outputs of all the runs. */
  answer(question: string, outputs: Float64Array): RawAnswer;
}

/** Reads the state beside each hypothesis, and says how strongly it follows. */
export function classifier(network: Network, encoder: Encoder): Reader {
  const labels = Object.entries(network.config.label2id ?? {})
    .sort(([, a], [, b]) => a - b)
    .map(([label]) => label);
  return {
    encoder,
    inputsFor: (premise, hypotheses, room) => hypotheses.map((hypothesis) => encoder.encode(premise, room, hypothesis)),
    run: async ({ tensors }) => (await network(tensors)).logits?.data ?? [],
    answer: (question, logits) => wasm.answerFromLogits(question, labels, logits),
  };
}

/** Reads the state and each hypothesis apart, and says how alike they are. */
export function embedder(network: Network, encoder: Encoder): Reader {
  return {
    encoder,
    inputsFor: (premise, hypotheses, room) => [
      encoder.encode(premise, room),
      ...hypotheses.map((hypothesis) => encoder.encode(encoder.premise(hypothesis), Number.POSITIVE_INFINITY)),
    ],
    run: async ({ tensors }) => (await network(tensors)).last_hidden_state?.mean(1).data ?? [],
    answer: wasm.answerFromEmbeddings,
  };
}
