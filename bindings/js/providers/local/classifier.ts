import type { SequenceClassifier, Tensor, Tokenizer } from "@huggingface/transformers";
import { mapValues } from "../json.js";

/** No token is this long, so text cut to this many characters a token still overfills the window. */
const CHARACTERS_A_TOKEN = 32;

/** A state as the classifier reads it. */
export interface Premise {
  text: string;
  tokens: number;
  /** Whether `text` is already short of the whole. */
  isCut: boolean;
}

/** Runs a zero-shot model on pairs of a premise and a hypothesis. */
export class Classifier {
  /** The name of each logit, in order. */
  readonly labels: string[];
  readonly #tokenizer: Tokenizer;
  readonly #model: SequenceClassifier;
  readonly #Tensor: typeof Tensor;
  readonly #window: number;

  constructor(tokenizer: Tokenizer, model: SequenceClassifier, tensorClass: typeof Tensor) {
    const { label2id = {}, max_position_embeddings = 512 } = model.config;
    this.labels = Object.entries(label2id)
      .sort(([, a], [, b]) => a - b)
      .map(([label]) => label);
    this.#tokenizer = tokenizer;
    this.#model = model;
    this.#Tensor = tensorClass;
    this.#window = Math.min(tokenizer.model_max_length, max_position_embeddings);
  }

  premise(state: string): Premise {
    const half = (this.#window * CHARACTERS_A_TOKEN) / 2;
    const spaced = state.replace(/\s{8,}/g, " ");
    const isCut = spaced.length > 2 * half;
    let text = isCut ? `${spaced.slice(0, half)} ${spaced.slice(-half)}` : spaced;
    // Left whole, "[SEP]" in a message would end the premise and start a hypothesis of the writer's own.
    for (const marker of this.#tokenizer.all_special_tokens) {
      text = text.replaceAll(marker, () => `${marker.slice(0, 1)} ${marker.slice(1)}`);
    }
    return { text, isCut, tokens: this.#tokenizer.encode(text, { add_special_tokens: false }).length };
  }

  /** How many tokens of a premise fit beside each of `hypotheses`. */
  roomBeside(hypotheses: readonly string[]): number {
    const taken = hypotheses.map(
      (text_pair) => this.#tokenizer("", { text_pair, return_tensor: false }).input_ids.length,
    );
    return this.#window - taken.reduce((most, each) => Math.max(most, each), 0);
  }

  /**
   * The logits for one pair, with the premise cut in the middle to `room` tokens. The tokenizer's own truncation would
   * drop the hypothesis. Pairs go singly because padding a batch moves the scores of a quantised model.
   */
  async weigh(premise: Premise, hypothesis: string, room: number): Promise<{ logits: number[]; tokens: number }> {
    const encoding = this.#tokenizer(premise.text, { text_pair: hypothesis, return_tensor: false });
    const excess = Math.max(0, premise.tokens - room);
    const inputs = mapValues(encoding, (values) => {
      const kept = values.toSpliced(Math.ceil(room / 2), excess);
      return new this.#Tensor("int64", BigInt64Array.from(kept, BigInt), [1, kept.length]);
    });
    const { logits } = await this.#model(inputs);
    return { logits: Array.from(logits.data), tokens: encoding.input_ids.length - excess };
  }
}
