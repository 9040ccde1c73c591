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

const isSendable = (value: unknown): value is Sendable =>
  typeof value === "string" ||
  typeof value === "number" ||
  typeof value === "boolean" ||
  value === null ||
  value === undefined ||
  value instanceof Packed;

function send(values: readonly unknown[], count: number, packData: (data: unknown) => Packed): number {
  let numbers = numberSlots(2 * count);
  let used = 0;
  for (let slot = 0; slot < count; slot++) {
    const value = values[slot];
    let tag: number = FactTag.Number;
    let payload = value;
    if (typeof value === "string") tag = FactTag.Text;
    else if (typeof value !== "number") {
      // Packing may run the user's code, which may use the slots, so they are then filled from the start.
      if (!isSendable(value)) return send(allPacked(values.slice(0, count), packData), count, packData);
      if (value instanceof Packed) ({ tag, payload } = value);
      else {
        tag = value === null ? FactTag.Null : value === undefined ? FactTag.Missing : FactTag.Boolean;
        payload = value ? 1 : 0;
      }
    }
    if (typeof payload === "string") {
      // Twice what is used, so that many long texts do not each move the slots.
      const length = write(payload, byteSlots(2 * used + 3 * payload.length), used);
      // That may have grown the memory, which empties the view.
      if (numbers.length === 0) numbers = numberSlots(2 * count);
      tag = length < 0 ? FactTag.Malformed : tag + length * TAGS;
      payload = used;
      used += Math.max(length, 0);
    }
    numbers[2 * slot] = tag;
    numbers[2 * slot + 1] = payload as number;
  }
  return used;
}

const allPacked = (values: readonly unknown[], packData: (data: unknown) => Packed): Sendable[] =>
  values.map((value) => (isSendable(value) ? value : packed(value, packData)));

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
