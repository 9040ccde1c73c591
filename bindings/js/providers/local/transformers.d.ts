// The little that is used of the optional peer, so that this package builds without it.
declare module "@huggingface/transformers" {
  export const env: { cacheDir: string | null };

  export class Tensor {
    constructor(type: "int64", data: BigInt64Array, dims: number[]);
    readonly data: ArrayLike<number>;
    mean(dimension: number): Tensor;
  }

  export interface LoadOptions {
    dtype?: string;
    progress_callback?: ((event: { status: string; loaded?: number; total?: number }) => void) | undefined;
  }

  export interface Tokenizer {
    (text: string, options: { text_pair: string | undefined; return_tensor: false }): Encoding;
    encode(text: string, options: { add_special_tokens: false }): number[];
    readonly model_max_length: number;
    readonly all_special_tokens: string[];
  }

  /** The model's inputs, each with a number for each token. */
  export type Encoding = { input_ids: number[] } & Record<string, number[]>;

  export interface Config {
    architectures?: string[];
    label2id?: Record<string, number>;
    max_position_embeddings?: number;
  }

  export interface Network {
    (inputs: Record<string, Tensor>): Promise<{ logits?: Tensor; last_hidden_state?: Tensor }>;
    readonly config: Config;
  }

  interface Loader<T> {
    from_pretrained(id: string, options?: LoadOptions): Promise<T>;
  }

  export const AutoConfig: Loader<Config>;
  export const AutoTokenizer: Loader<Tokenizer>;
  export const AutoModel: Loader<Network>;
  export const AutoModelForSequenceClassification: Loader<Network>;
}
