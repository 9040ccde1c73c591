export interface LoadProgress {
  model: string;
  /** Bytes so far, from the network or the cache. */
  loaded: number;
  total: number;
}

export interface LocalOptions {
  /** The hub's id of a zero-shot classifier or a sentence embedder, with ONNX weights. */
  defaultModel?: string | undefined;
  /** What becomes of a state longer than the model reads: it loses its middle (the default), or is refused. */
  longState?: "cut" | "refuse" | undefined;
  /** A folder that holds each model in a subfolder named by its id. With it, nothing is downloaded. */
  modelDir?: string | undefined;
  /** Where downloads are kept: `~/.cache/huncho-wasm/hub` by default. transformers.js has one for the whole process. */
  cacheDir?: string | undefined;
  /** Which of the model's ONNX files to use. `"q8"` by default. */
  dtype?: string | undefined;
  /** Told how far the model has loaded. By default a terminal is shown a line on stderr. */
  onProgress?: ((progress: LoadProgress) => void) | undefined;
}
