import { bytesOf, pushBytes } from "../journal/frame.js";
import { parsed } from "../journal/objects.js";
import type { ReadOptions } from "../journal/types.js";
import { isObject } from "../values.js";
import * as wasm from "../wasm/index.js";
import type { Label } from "./labels.js";

const NEWLINE = 10;

export interface ParseLabelsOptions extends ReadOptions {
  /** The name of the file, for errors. */
  readonly file?: string | undefined;
}

/** The labels in a file that is in memory, on any host. A bad line is an error that names it. */
export function parseLabels(
  source: string | Uint8Array,
  { file = "labels", onSkip }: ParseLabelsOptions = {},
): Label[] {
  const bytes = bytesOf(source, "parseLabels");
  using reader = new wasm.LabelReader(String(file));
  using set = new wasm.LabelSet();
  pushBytes(reader, bytes);
  for (const fragment of reader.finish(set)) onSkip?.(fragment);

  const labels: Label[] = [];
  const decoder = new TextDecoder();
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    const label = parsed(decoder.decode(bytes.subarray(start, end)));
    if (isObject(label)) labels.push(label as unknown as Label);
    else
      for (const text of wasm.salvageLine(bytes.subarray(start, end), String(file), line, newline < 0).objects)
        labels.push(JSON.parse(text));
    start = end + 1;
  }
  return labels;
}
