import { described } from "./values.js";
import { raw } from "./wasm/index.js";
import { byteSlots } from "./wasm/slots.js";

const MAX_DEPTH = 1000;
const FEW_KEYS = 12;
const SHORT_TEXT = 16;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

/** `JSON.stringify` is slow to start and quick to scan. */
const quoted = (text: string): string =>
  text.length > SHORT_TEXT || NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;

/** `sort` takes longer to start than it takes to put a few keys in their places one by one. */
function sortedKeys(object: object): string[] {
  const keys = Object.keys(object);
  if (keys.length > FEW_KEYS) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

/** Undefined for what JSON leaves out. `open` holds the objects around `input`. */
function stringify(input: unknown, key: string | number, open: object[]): string | undefined {
  const toJSON = typeof input === "object" ? (input as { toJSON?: unknown } | null)?.toJSON : undefined;
  const value: unknown = typeof toJSON === "function" ? toJSON.call(input, String(key)) : input;
  if (typeof value === "string") return quoted(value);
  if (Number.isFinite(value)) return String(value);
  if (typeof value === "function") return undefined;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (open.includes(value))
    throw new TypeError(`the value is circular at ${JSON.stringify(key)}; JSON cannot hold a cycle`);
  if (open.push(value) > MAX_DEPTH) throw new TypeError(`the value is nested more than ${MAX_DEPTH} deep; flatten it`);

  let text = "";
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) text += `${i ? "," : ""}${stringify(value[i], i, open) ?? "null"}`;
  } else {
    for (const name of sortedKeys(value)) {
      const member = stringify((value as Record<string, unknown>)[name], name, open);
      if (member !== undefined) text += `${text ? "," : ""}${quoted(name)}:${member}`;
    }
  }
  open.pop();
  return Array.isArray(value) ? `[${text}]` : `{${text}}`;
}

/** Compact JSON with the keys of each object sorted, so that equal values give equal text. */
export function stableStringify(value: unknown): string {
  return stringify(value, "", []) ?? "null";
}

/** @internal */
export function sha256Now(text: string): string {
  const slots = byteSlots(text.length * 3);
  raw.sha256(encoder.encodeInto(text, slots).written);
  return decoder.decode(slots.subarray(0, 64));
}

/** SHA-256 of `text` in UTF-8, as lowercase hexadecimal. */
export async function sha256(text: string): Promise<string> {
  if (typeof text !== "string") throw new TypeError(`sha256: got ${described(text)}; give a string`);
  return sha256Now(text);
}
