// The little that is used of the optional peer, so that this package builds without it.
declare module "@huggingface/transformers" {
  export const env: { cacheDir: string | null };

  export class Tensor {
    constructor(type: "int64", data: BigInt64Array, dims: number[]);
    readonly data: ArrayLike<number>;
  }

  export interface LoadOptions {
    dtype?: string;
    progress_callback?: ((event: { status: string; loaded?: number; total?: number }) => void) | undefined;
  }

  export interface Tokenizer {
    (text: string, options: { text_pair: string; return_tensor: false }): Encoding;
    encode(text: string, options: { add_special_tokens: false }): number[];
    readonly model_max_length: number;
    readonly all_special_tokens: string[];
  }

  /** The model's inputs, each with a number for each token. */
  export type Encoding = { input_ids: number[] } & Record<string, number[]>;

  export interface SequenceClassifier {
    (inputs: Record<string, Tensor>): Promise<{ logits: Tensor }>;
    readonly config: { label2id?: Record<string, number>; max_position_embeddings?: number };
  }

  export const AutoTokenizer: { from_pretrained(id: string): Promise<Tokenizer> };
  export const AutoModelForSequenceClassification: {
    from_pretrained(id: string, options: LoadOptions): Promise<SequenceClassifier>;
  };
}
