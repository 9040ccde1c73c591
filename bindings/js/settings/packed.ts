// Layers as the core's `settings::packed` reads them. JavaScript keeps the values, and the core says which one wins.
import type { SettingValue } from "../generated/huncho.js";
import { asKey, isOwnKey } from "../values.js";
import { numberSlots } from "../wasm/slots.js";

const INT = -1;
const LIST = -2;

/** @internal */
export interface TargetOutline {
  readonly firstId: number;
  readonly fields: readonly string[];
  readonly ids: ReadonlyMap<string, number>;
}

/** @internal A copy of a layer's entries. */
export interface PackedLayer {
  readonly ids: number[];
  readonly values: SettingValue[];
  /** The slots that it takes. */
  length: number;
}

const NO_ENTRIES: PackedLayer = { ids: [], values: [], length: 0 };

/** @internal Anything else must cross as JSON, which knows what an instance of a class stands for. */
export function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  // The usual case, without the slow call below.
  if (value.constructor === Object) return true;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** Says whether `value` is of a type that can be packed. */
function add(layer: PackedLayer, id: number, value: unknown): boolean {
  if (typeof value === "number") {
    // Adding turns -0 into 0.
    layer.values.push(value + 0);
    layer.length += 3;
  } else if (typeof value === "string") {
    layer.values.push(value);
    layer.length += 2 + value.length;
  } else if (Array.isArray(value)) {
    const list: string[] = [];
    for (let at = 0; at < value.length; at++) {
      const item: unknown = value[at];
      if (typeof item !== "string") return false;
      list.push(item);
      layer.length += 1 + item.length;
    }
    layer.values.push(list);
    layer.length += 3;
  } else return value === undefined || value === null;
  layer.ids.push(id);
  return true;
}

/** @internal The names in a schema, and the ids that the core knows them by. */
export class Outline {
  readonly targets = new Map<string, TargetOutline>();
  /** By id. */
  readonly defaults: (SettingValue | null)[] = [];

  constructor(targets: [name: string, fields: [name: string, fallback: SettingValue | null][]][]) {
    for (const [name, declared] of targets) {
      const firstId = this.defaults.length;
      const fields = declared.map(([field]) => asKey(field));
      for (const [, fallback] of declared) this.defaults.push(fallback);
      this.targets.set(asKey(name), {
        firstId,
        fields,
        ids: new Map(fields.map((field, at) => [field, firstId + at])),
      });
    }
  }

  /** Nothing, if `layer` has an unknown name or is not plain data. This may run the user's getters. */
  pack(layer: unknown): PackedLayer | undefined {
    if (layer === undefined || layer === null) return NO_ENTRIES;
    if (!isPlain(layer)) return undefined;
    const packed: PackedLayer = { ids: [], values: [], length: 0 };
    for (const name in layer) {
      if (!isOwnKey(layer, name)) continue;
      const fields = layer[name];
      if (fields === undefined) continue;
      const target = this.targets.get(name);
      if (target === undefined || !isPlain(fields)) return undefined;
      for (const field in fields) {
        if (!isOwnKey(fields, field)) continue;
        const id = target.ids.get(field);
        if (id === undefined || !add(packed, id, fields[field])) return undefined;
      }
    }
    return packed;
  }
}

function writeText(slots: Float64Array, start: number, text: string): number {
  slots[start] = text.length;
  for (let at = 0; at < text.length; at++) slots[start + 1 + at] = text.charCodeAt(at);
  return start + 1 + text.length;
}

/** @internal Writes a layer to the slots from `start`, and gives where it ends. */
export function send({ ids, values, length }: PackedLayer, start: number): number {
  const slots = numberSlots(start + length);
  let end = start;
  for (let entry = 0; entry < ids.length; entry++) {
    const value = values[entry] as SettingValue;
    slots[end++] = ids[entry] as number;
    if (typeof value === "string") {
      end = writeText(slots, end, value);
    } else if (typeof value === "number") {
      slots[end++] = INT;
      slots[end++] = value;
    } else {
      slots[end++] = LIST;
      slots[end++] = value.length;
      for (const item of value) end = writeText(slots, end, item);
    }
  }
  return end;
}
