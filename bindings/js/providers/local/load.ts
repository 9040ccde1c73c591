import { builtin } from "../../builtins.js";
import { ConfigError, ProviderError } from "../../errors.js";
import { messageOf } from "../../values.js";
import { Encoder } from "./encoder.js";
import type { LoadProgress, LocalOptions } from "./options.js";
import { classifier, embedder, type Reader } from "./readers.js";

async function importPeer() {
  try {
    return await import("@huggingface/transformers");
  } catch (cause) {
    const message =
      "local: @huggingface/transformers could not be loaded; install it with `npm install @huggingface/transformers`";
    throw new ConfigError(message, { cause });
  }
}

function defaultCacheDir(current: string | null): string | null {
  // The library's own default lies within node_modules, where every clean install would lose the download.
  if (!current?.includes("node_modules")) return current;
  const { join } = builtin("node:path");
  return join(process.env.XDG_CACHE_HOME || join(builtin("node:os").homedir(), ".cache"), "huncho-wasm", "hub");
}

function showInTerminal({ model, loaded, total }: LoadProgress): void {
  const stderr = globalThis.process?.stderr;
  if (!stderr?.isTTY) return;
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  stderr.write(`\r\x1b[K${loaded < total ? `Loading ${model}: ${megabytes(loaded)} of ${megabytes(total)} MB` : ""}`);
}

/** Loads the model `id`, from the hub the first time. */
export async function loadReader(id: string, options: LocalOptions): Promise<Reader> {
  const { modelDir, cacheDir, dtype = "q8", onProgress = showInTerminal } = options;
  const { env, AutoConfig, AutoTokenizer, AutoModel, AutoModelForSequenceClassification, Tensor } = await importPeer();
  if (modelDir === undefined) env.cacheDir = cacheDir ?? defaultCacheDir(env.cacheDir);
  const source = modelDir === undefined ? id : builtin("node:path").resolve(modelDir, id);
  try {
    const { architectures, max_position_embeddings } = await AutoConfig.from_pretrained(source);
    const classifies = architectures?.some((name) => name.endsWith("ForSequenceClassification")) ?? true;
    const network = await (classifies ? AutoModelForSequenceClassification : AutoModel).from_pretrained(source, {
      dtype,
      progress_callback({ status, loaded = 0, total = 0 }) {
        if (status === "progress_total") onProgress({ model: id, loaded, total });
      },
    });
    const encoder = new Encoder(await AutoTokenizer.from_pretrained(source), Tensor, max_position_embeddings);
    return (classifies ? classifier : embedder)(network, encoder);
  } catch (cause) {
    const reason = messageOf(cause);
    // The library's errors have no codes. These are what `fetch` says of a lost connection, and it of a failing hub.
    const retryable = /fetch failed|failed to fetch|terminated|timeout|bad gateway|unavailable|server error/i.test(
      reason,
    );
    const fix = retryable
      ? "connect to the hub once, or pass modelDir"
      : `use a model that has ${dtype} ONNX weights, such as local("Xenova/all-MiniLM-L6-v2")`;
    const message = `local: ${id} could not be loaded (${reason}); ${fix}`;
    throw new ProviderError(message, { provider: "local", retryable, cause });
  }
}
