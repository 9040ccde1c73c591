import type { Tensor, Tokenizer } from "@huggingface/transformers";
import { mapValues } from "../json.js";

/** No token is this long, so text cut to this many characters a token still overfills the window. */
const CHARACTERS_A_TOKEN = 32;

/** A state as a model reads it. */
export interface Premise {
  text: string;
  tokens: number;
  /** Whether `text` is already short of the whole. */
  isCut: boolean;
}

/** What one run of a model is given. */
export interface Inputs {
  tensors: Record<string, Tensor>;
  tokens: number;
}

/** Turns text into inputs that fit a model's window. */
export class Encoder {
  readonly #tokenizer: Tokenizer;
  readonly #Tensor: typeof Tensor;
  readonly #window: number;

  constructor(tokenizer: Tokenizer, tensorClass: typeof Tensor, positions = 512) {
    this.#tokenizer = tokenizer;
    this.#Tensor = tensorClass;
    this.#window = Math.min(tokenizer.model_max_length, positions);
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

  /** The premise, cut in the middle to `room` tokens. The tokenizer's own truncation would drop the hypothesis. */
  encode(premise: Premise, room: number, hypothesis?: string): Inputs {
    const encoding = this.#tokenizer(premise.text, { text_pair: hypothesis, return_tensor: false });
    const excess = Math.max(0, premise.tokens - room);
    const tensors = mapValues(encoding, (values) => {
      const kept = values.toSpliced(Math.ceil(room / 2), excess);
      return new this.#Tensor("int64", BigInt64Array.from(kept, BigInt), [1, kept.length]);
    });
    return { tensors, tokens: encoding.input_ids.length - excess };
  }
}
