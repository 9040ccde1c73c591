// Takes the facts that a table reads out of a context, and puts them where the core can read them.
import { KeyWalk } from "../key-walk.js";
import { isDate, isObject, isOwnKey } from "../values.js";
import { FactTag } from "../wasm/index.js";
import { closeFacts, type DataPacker, openFacts, put, putFact } from "./fact-stack.js";

type Path = readonly string[];

export const own = (holder: unknown, key: string): unknown =>
  isObject(holder) && isOwnKey(holder, key) ? holder[key] : undefined;

const isListed = (object: object, key: string): boolean => Object.prototype.propertyIsEnumerable.call(object, key);

/** A table cannot look inside a list or an object, so it needs only to know which it is. */
const opaque: DataPacker = (data) => (Array.isArray(data) ? "[]" : "{}");

const whole: DataPacker = (data) => {
  try {
    return JSON.stringify(data, function (this: Record<string, unknown>, key, value) {
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError("not finite");
      return isDate(this[key]) ? { $date: (this[key] as Date).toISOString() } : value;
    });
  } catch {
    return undefined;
  }
};

/** For a fact that is not looked inside, where what JSON cannot hold is no fault. */
const wholeIfPossible: DataPacker = (data) => whole(data) ?? opaque(data);

/** The context, a fact, or an object on the way to one. */
class Step {
  /** The slot of the fact that it is, or -1. */
  slot = -1;
  /** The position of each string that the table names for that fact. */
  named: ReadonlyMap<string, number> | undefined = undefined;
  keys = new KeyWalk([]);
  /** One for each of the keys. */
  members: readonly Step[] = [];
  /** Whether any object here may have had other keys than those. */
  hasOthers = false;
}

function read(value: unknown, step: Step, start: number): void {
  if (step.slot >= 0) putFact(start, step.slot, value, opaque);
  if (step.members.length > 0 && isObject(value)) readMembers(value, step, start);
}

/** The usual values are dealt with in the loop itself, as a call for each would add a sixth to an evaluation. */
function readMembers(object: Record<string, unknown>, holder: Step, start: number): void {
  const { keys, members } = holder;
  const isWalked = keys.suits(object);
  if (isWalked) {
    let wanted = members.length;
    let at = 0;
    for (const key in object) {
      const position = keys.positionOf(key, at++);
      if (position < 0) holder.hasOthers = true;
      if (position < 0 || !isOwnKey(object, key)) continue;
      const value = object[key];
      const step = members[position] as Step;
      const isText = typeof value === "string";
      const payload = isText ? step.named?.get(value) : value;
      if (step.slot < 0 && isObject(value)) readMembers(value, step, start);
      else if (step.slot < 0 || typeof payload !== "number") read(value, step, start);
      else put(start, step.slot, isText ? FactTag.Named : FactTag.Number, payload);
      if (--wanted === 0 && holder.hasOthers) return;
    }
    if (wanted === 0) return;
  }
  lookUpMembers(object, holder, start, isWalked);
}

function lookUpMembers(object: Record<string, unknown>, holder: Step, start: number, isWalked: boolean): void {
  const { keys, members } = holder;
  const walked = isWalked ? Object.keys(object) : undefined;
  holder.hasOthers = true;
  for (let position = 0; position < members.length; position++) {
    const key = keys.names[position] as string;
    if (isOwnKey(object, key) && !walked?.includes(key)) read(object[key], members[position] as Step, start);
  }
}

/** Spelt out, as a test for a fixed key costs little. */
function reservedKey(context: unknown): string | undefined {
  if (!isObject(context) || !("true" in context || "false" in context || "null" in context)) return undefined;
  return ["true", "false", "null"].find((key) => isListed(context, key) && context[key] !== undefined);
}

/** Reads a table's paths, each shared step once. */
export class FactReader {
  /** The key that spells a literal, if the context last sent has one. */
  reservedKey: string | undefined = undefined;
  readonly #context = new Step();
  readonly #count: number;

  /** `named` has the table's own strings for each path. */
  constructor(paths: readonly Path[], named: readonly (readonly string[])[]) {
    const holders = new Map<Step, Map<string, Step>>();
    for (const [slot, path] of paths.entries()) {
      let step = this.#context;
      for (const key of path) step = holders.getOrInsert(step, new Map()).getOrInsert(key, new Step());
      step.slot = slot;
      if (named[slot]?.length) step.named = new Map(named[slot].map((text, position) => [text, position]));
    }
    for (const [holder, members] of holders) {
      holder.keys = new KeyWalk([...members.keys()]);
      holder.members = [...members.values()];
    }
    this.#count = paths.length;
  }

  /** Puts the facts on the stack, and gives where they start. */
  send(context: unknown): number {
    const start = openFacts(this.#count);
    try {
      if (isObject(context)) readMembers(context, this.#context, start);
      this.reservedKey = this.#context.hasOthers ? reservedKey(context) : undefined;
    } finally {
      closeFacts(start);
    }
    return start;
  }
}

/** In DMN a member that is not there is null, and that of a list is each item's. */
export const member = (holder: unknown, key: string): unknown =>
  Array.isArray(holder) ? holder.map((item) => member(item, key)) : (own(holder, key) ?? null);

/** As `FactReader.send`, for a DMN decision. */
export function sendDmnFacts(context: unknown, paths: readonly Path[], looksInside: Uint32Array): number {
  const start = openFacts(paths.length);
  try {
    for (let slot = 0; slot < paths.length; slot++) {
      const path = paths[slot] as Path;
      let value = own(context, path[0] as string);
      for (let depth = 1; depth < path.length && value !== undefined; depth++)
        value = member(value, path[depth] as string);
      putFact(start, slot, value, looksInside[slot] ? whole : wholeIfPossible);
    }
  } finally {
    closeFacts(start);
  }
  return start;
}
