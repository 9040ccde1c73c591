// Takes the facts that a table reads out of a context, and puts them in the slots.
import { asKey, isObject } from "../values.js";
import * as wasm from "../wasm/index.js";
import { byteSlots, numberSlots } from "../wasm/slots.js";

const { FactTag } = wasm;
/** A tag and the length of its text share one slot. */
const TAGS = 16;
/** Up to this length, copying ASCII by hand beats the encoder. */
const SHORT_TEXT = 48;
const LONE_SURROGATE = /\p{Surrogate}/u;

const encoder = new TextEncoder();
const { hasOwnProperty: hasOwnKey, toString: classOf } = Object.prototype;

/** A fact that is no primitive, reduced to one so that sending it runs none of the user's code. */
class Packed {
  constructor(
    readonly tag: wasm.FactTag,
    readonly payload: string | number,
  ) {}
}

type Sendable = number | string | boolean | null | undefined | Packed;

const SOME_LIST = new Packed(FactTag.Json, "[]");
const SOME_OBJECT = new Packed(FactTag.Json, "{}");
const MALFORMED = new Packed(FactTag.Malformed, 0);

/** True for a `Date` of another realm too. */
const isDate = (value: unknown): value is Date => value instanceof Date || classOf.call(value) === "[object Date]";

export const own = (holder: unknown, key: string): unknown =>
  isObject(holder) && hasOwnKey.call(holder, key) ? holder[key] : undefined;

function packed(value: unknown, packData: (data: unknown) => Packed): Sendable {
  if (typeof value === "bigint") return new Packed(FactTag.Digits, String(value));
  if (value === null || value === undefined) return value;
  if (typeof value === "number" || typeof value === "string" || typeof value === "boolean") return value;
  return isDate(value) ? new Packed(FactTag.Date, value.getTime()) : packData(value);
}

/** A table cannot look inside a list or an object, so it needs only to know which it is. */
const opaque = (data: unknown): Packed => (Array.isArray(data) ? SOME_LIST : SOME_OBJECT);

function whole(data: unknown): Packed {
  try {
    const json = JSON.stringify(data, function (this: Record<string, unknown>, key, value) {
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError("not finite");
      return isDate(this[key]) ? { $date: (this[key] as Date).toISOString() } : value;
    });
    return json === undefined ? MALFORMED : new Packed(FactTag.Json, json);
  } catch {
    return MALFORMED;
  }
}

/** Reads `key` of one value into another. Among the values, the facts come first, then the context, then the holders. */
interface Step {
  readonly holder: number;
  readonly key: string;
  readonly target: number;
}

/** Reads a table's paths, each shared step once. */
export class FactReader {
  readonly #steps: Step[] = [];
  readonly #count: number;
  readonly #size: number;

  constructor(paths: readonly (readonly string[])[]) {
    this.#count = paths.length;
    const places = new Map<string, number>();
    let size = paths.length + 1;
    for (const [slot, path] of paths.entries()) {
      let holder = paths.length;
      for (const [depth, key] of path.entries()) {
        const step = `${holder}.${key}`;
        const isLeaf = depth === path.length - 1;
        let target = isLeaf ? undefined : places.get(step);
        if (target === undefined) {
          target = isLeaf ? slot : size++;
          if (!isLeaf) places.set(step, target);
          this.#steps.push({ holder, key: asKey(key), target });
        }
        holder = target;
      }
    }
    this.#size = size;
  }

  /** Puts the facts in the slots, and returns how many bytes they take. */
  send(context: unknown): number {
    const steps = this.#steps;
    const count = this.#count;
    const values = new Array<unknown>(this.#size);
    values[count] = context;
    let characters = 0;
    for (let at = 0; at < steps.length; at++) {
      const { holder, key, target } = steps[at] as Step;
      let value = own(values[holder], key);
      if (typeof value === "string") characters += value.length;
      else if (target < count && typeof value !== "number") {
        value = packed(value, opaque);
        characters += lengthOf(value as Sendable);
      }
      values[target] = value;
    }
    return send(values as Sendable[], count, characters);
  }
}

/** In DMN a member that is not there is null, and that of a list is each item's. */
export const member = (holder: unknown, key: string): unknown =>
  Array.isArray(holder) ? holder.map((item) => member(item, key)) : (own(holder, key) ?? null);

/** As `FactReader.send`, for a DMN decision. */
export function sendDmnFacts(context: unknown, paths: readonly (readonly string[])[]): number {
  const values = paths.map((path) => {
    let value = own(context, path[0] as string);
    for (let depth = 1; depth < path.length && value !== undefined; depth++)
      value = member(value, path[depth] as string);
    return packed(value, whole);
  });
  const characters = values.reduce((sum: number, value) => sum + lengthOf(value), 0);
  return send(values, values.length, characters);
}

function lengthOf(value: Sendable): number {
  const text = typeof value === "object" ? value?.payload : value;
  return typeof text === "string" ? text.length : 0;
}

function send(values: readonly Sendable[], count: number, characters: number): number {
  let numbers = numberSlots(2 * count);
  const bytes = byteSlots(3 * characters);
  // That may have grown the memory, which empties the first view.
  if (numbers.length === 0) numbers = numberSlots(2 * count);

  let used = 0;
  for (let slot = 0; slot < count; slot++) {
    let value = values[slot];
    if (typeof value === "number") {
      numbers[2 * slot] = FactTag.Number;
      numbers[2 * slot + 1] = value;
      continue;
    }
    let tag: number = FactTag.Text;
    if (typeof value !== "string") {
      if (typeof value === "object" && value !== null) ({ tag, payload: value } = value);
      else tag = value === null ? FactTag.Null : value === undefined ? FactTag.Missing : FactTag.Boolean;
    }
    if (typeof value === "string") {
      const length = write(value, bytes, used);
      numbers[2 * slot] = length < 0 ? FactTag.Malformed : tag + length * TAGS;
      numbers[2 * slot + 1] = used;
      used += Math.max(length, 0);
    } else {
      numbers[2 * slot] = tag;
      numbers[2 * slot + 1] = Number(value);
    }
  }
  return used;
}

/** The bytes written, or -1 for text that UTF-8 would make equal to other text. */
function write(text: string, bytes: Uint8Array, start: number): number {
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
