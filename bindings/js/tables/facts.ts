// Takes the facts that a table reads out of a context, and puts them in the slots.
import { KeyWalk } from "../key-walk.js";
import { isDate, isObject, isOwnKey, LONE_SURROGATE } from "../values.js";
import * as wasm from "../wasm/index.js";
import { byteSlots, numberSlots } from "../wasm/slots.js";

const { FactTag } = wasm;
/** A tag and the length of its text share one slot. */
const TAGS = 16;
/** Up to this length, copying ASCII by hand beats the encoder. */
const SHORT_TEXT = 48;

const encoder = new TextEncoder();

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

export const own = (holder: unknown, key: string): unknown =>
  isObject(holder) && isOwnKey(holder, key) ? holder[key] : undefined;

function packed(value: unknown, packData: (data: unknown) => Packed): Packed {
  if (typeof value === "bigint") return new Packed(FactTag.Digits, String(value));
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

/** An object that the paths go through. Among the values read, the facts come first, then the context, then these. */
interface Holder {
  readonly place: number;
  readonly keys: KeyWalk;
  /** The place of each key's value. */
  readonly targets: readonly number[];
}

function readMembers(object: Record<string, unknown>, { keys, targets }: Holder, values: unknown[]): void {
  let wanted = targets.length;
  if (keys.suits(object)) {
    let at = 0;
    for (const key in object) {
      const position = keys.positionOf(key, at++);
      if (position < 0 || !isOwnKey(object, key)) continue;
      values[targets[position] as number] = object[key];
      if (--wanted === 0) return;
    }
  }
  for (let position = 0; position < targets.length; position++) {
    const [key, target] = [keys.names[position] as string, targets[position] as number];
    if (values[target] === undefined && isOwnKey(object, key)) values[target] = object[key];
  }
}

/** Reads a table's paths, each shared step once. */
export class FactReader {
  /** Each comes after the one that holds it. */
  readonly #holders: readonly Holder[];
  readonly #count: number;
  readonly #size: number;

  constructor(paths: readonly (readonly string[])[]) {
    const members = new Map<number, Map<string, number>>();
    let size = paths.length + 1;
    // Shorter paths go first, so that a fact which is also a holder has its own slot.
    for (const [slot, path] of [...paths.entries()].sort(([, a], [, b]) => a.length - b.length)) {
      let place = paths.length;
      for (const [depth, key] of path.entries()) {
        const known = members.get(place) ?? new Map<string, number>();
        members.set(place, known);
        place = known.get(key) ?? (depth === path.length - 1 ? slot : size++);
        known.set(key, place);
      }
    }
    this.#holders = Array.from(members, ([place, known]) => ({
      place,
      keys: new KeyWalk([...known.keys()]),
      targets: [...known.values()],
    }));
    this.#count = paths.length;
    this.#size = size;
  }

  /** Puts the facts in the slots, and returns how many bytes they take. */
  send(context: unknown): number {
    const holders = this.#holders;
    const values = new Array<unknown>(this.#size);
    values[this.#count] = context;
    for (let at = 0; at < holders.length; at++) {
      const holder = holders[at] as Holder;
      const object = values[holder.place];
      if (isObject(object)) readMembers(object, holder, values);
    }
    return send(values, this.#count, opaque);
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
    return value;
  });
  return send(values, values.length, whole);
}

/** Makes the first `count` values sendable, and counts the characters in them. */
function pack(values: unknown[], count: number, packData: (data: unknown) => Packed): number {
  let characters = 0;
  for (let slot = 0; slot < count; slot++) {
    const value = values[slot];
    if (typeof value === "number" || typeof value === "boolean" || value === null || value === undefined) continue;
    if (typeof value === "string") characters += value.length;
    else {
      const fact = packed(value, packData);
      values[slot] = fact;
      if (typeof fact.payload === "string") characters += fact.payload.length;
    }
  }
  return characters;
}

function send(values: unknown[], count: number, packData: (data: unknown) => Packed): number {
  const characters = pack(values, count, packData);
  let numbers = numberSlots(2 * count);
  const bytes = byteSlots(3 * characters);
  // That may have grown the memory, which empties the first view.
  if (numbers.length === 0) numbers = numberSlots(2 * count);

  let used = 0;
  for (let slot = 0; slot < count; slot++) {
    let value = values[slot] as Sendable;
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
