// Facts go straight into wasm memory as they are read, laid out as the core's `PackedFacts`. A getter among them may
// evaluate a table itself, so they have a stack of their own, and stay out of the shared slots.
import { isDate, LONE_SURROGATE } from "../values.js";
import { FactTag, raw, reserveFacts } from "../wasm/index.js";

/** A tag and the length of its text share one slot. */
const TAGS = 16;
const SLOT_BYTES = Float64Array.BYTES_PER_ELEMENT;
/** Up to this length, copying ASCII by hand beats the encoder. */
const SHORT_TEXT = 48;

const encoder = new TextEncoder();

let slots = new Float64Array(0);
let bytes = new Uint8Array(0);
let top = 0;

/** Grows the stack past `end`, and renews its views, which a user's code empties if it grows the memory. */
function reach(end: number): void {
  // Twice what is used, so that many long texts do not each move the stack.
  const length = top + end + 512;
  const address = reserveFacts(length);
  slots = new Float64Array(raw.memory.buffer, address, length);
  bytes = new Uint8Array(raw.memory.buffer, address, length * SLOT_BYTES);
}

/** Makes room for `count` facts, all missing, and gives where they start. */
export function openFacts(count: number): number {
  const start = top;
  const end = start + 2 * count;
  if (slots.length < end) reach(end);
  for (let at = start; at < end; at += 2) slots[at] = FactTag.Missing;
  top = end;
  return start;
}

/** The facts can still be passed to the core, until others are opened. */
export function closeFacts(start: number): void {
  top = start;
}

export function put(start: number, fact: number, tag: FactTag, payload: number): void {
  const at = start + 2 * fact;
  if (slots.length <= at) reach(top);
  slots[at] = tag;
  slots[at + 1] = payload;
}

/** The bytes written on top of the stack, or -1 for text that UTF-8 would make equal to other text. */
function write(text: string): number {
  const start = top * SLOT_BYTES;
  if (bytes.length <= start + 3 * text.length) reach(top + Math.ceil((3 * text.length) / SLOT_BYTES));
  if (text.length <= SHORT_TEXT) {
    let seen = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      bytes[start + at] = code;
      seen |= code;
    }
    if (seen < 0x80) return text.length;
  }
  return LONE_SURROGATE.test(text) ? -1 : encoder.encodeInto(text, bytes.subarray(start)).written;
}

function putText(start: number, fact: number, tag: FactTag, text: string | undefined): void {
  const length = text === undefined ? -1 : write(text);
  put(start, fact, length < 0 ? FactTag.Malformed : tag + length * TAGS, top - start);
  top += (length + SLOT_BYTES - 1) >>> 3;
}

/** The JSON that stands for a list or an object, if there is any. */
export type DataPacker = (data: unknown) => string | undefined;

export function putFact(start: number, fact: number, value: unknown, packData: DataPacker): void {
  if (typeof value === "number") put(start, fact, FactTag.Number, value);
  else if (typeof value === "string") putText(start, fact, FactTag.Text, value);
  else if (typeof value === "boolean") put(start, fact, FactTag.Boolean, value ? 1 : 0);
  else if (typeof value === "bigint") putText(start, fact, FactTag.Digits, String(value));
  else if (value == null) put(start, fact, value === null ? FactTag.Null : FactTag.Missing, 0);
  else if (isDate(value)) put(start, fact, FactTag.Date, Number(value.getTime()));
  else putText(start, fact, FactTag.Json, packData(value));
}
