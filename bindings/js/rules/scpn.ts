import type { ScpnLayerRoles, ScpnState } from "../generated/huncho.js";
import { described, isObject } from "../values.js";
import * as wasm from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";

/** The keys of a result. An object that gains this many one by one becomes a hash table, slow to fill and to read. */
interface Shape {
  readonly keys: readonly number[];
  readonly names: readonly string[];
  readonly blank: Readonly<Record<string, unknown>>;
}

/** That of the last result. It depends on the number of layers and on their roles, not on any value. */
let shape: Shape = { keys: [], names: [], blank: {} };

function shapeOf(keys: number[]): Shape {
  const blank = Object.fromEntries(keys.map((key) => [wasm.scpnName(key), null]));
  return { keys, names: Object.keys(blank), blank };
}

function refuse(what: string, wanted: string, value: unknown): never {
  throw new TypeError(`scpnMetrics: ${what} must be ${wanted}, not ${described(value)}`);
}

function numberIn(value: unknown, name: string, layer?: number): number {
  if (typeof value === "number") return value;
  if (value === undefined || value === null) return 0;
  return refuse(layer === undefined ? name : `layers[${layer}].${name}`, "a number", value);
}

function listIn(value: unknown, name: string): unknown[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" && Symbol.iterator in value
    ? [...(value as Iterable<unknown>)]
    : refuse(name, "a list", value);
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && !(value instanceof Map) && !(value instanceof Promise);

/**
 * Flattens an SCPN state into the metrics that SCPN's rules and guards read. `R_good_<j>` and `R_bad_<j>` are
 * numbered by position in their list: `badLayers: [4]` gives `R_bad_0`.
 */
export function scpnMetrics(state: ScpnState, roles: ScpnLayerRoles = {}): Record<string, number> {
  if (!isRecord(state)) refuse("the state", "an object", state);
  if (!isRecord(roles)) refuse("the second argument", "{ goodLayers, badLayers }", roles);
  if ("good_layers" in roles || "bad_layers" in roles)
    throw new TypeError("scpnMetrics: good_layers and bad_layers would be ignored; write goodLayers and badLayers");
  const numbers = [
    numberIn(state.stability_proxy, "stability_proxy"),
    numberIn(state.pac_max, "pac_max"),
    numberIn(state.mean_amplitude, "mean_amplitude"),
    numberIn(state.subcritical_fraction, "subcritical_fraction"),
    numberIn(state.boundary_violation_count, "boundary_violation_count"),
    numberIn(state.imprint_mean, "imprint_mean"),
  ];
  const layers = listIn(state.layers, "layers");
  for (const [at, layer] of layers.entries()) {
    if (!isObject(layer)) refuse(`layers[${at}]`, "an object", layer);
    numbers.push(
      numberIn(layer.R, "R", at),
      numberIn(layer.amplitude_spread, "amplitude_spread", at),
      numberIn(layer.mean_amplitude, "mean_amplitude", at),
    );
  }
  const [good, bad] = [listIn(roles.goodLayers, "goodLayers"), listIn(roles.badLayers, "badLayers")];
  for (const index of good.concat(bad))
    numbers.push(typeof index === "number" ? index : refuse("each of goodLayers and badLayers", "a number", index));

  // A key and a value for each number, and for the mean.
  const room = 2 * (numbers.length + 1);
  numberSlots(room).set(numbers);
  const count = wasm.flattenScpn(room, layers.length, good.length, bad.length) / 2;
  let slots = numberSlots(room);
  if (count !== shape.keys.length || shape.keys.some((key, at) => key !== slots[2 * at])) {
    shape = shapeOf(Array.from({ length: count }, (_, at) => slots[2 * at] as number));
    // Asked for again, because fetching the names may have grown the memory.
    slots = numberSlots(room);
  }
  const metrics = { ...shape.blank } as Record<string, number>;
  for (let at = 0; at < count; at++) metrics[shape.names[at] as string] = slots[2 * at + 1] as number;
  return metrics;
}
