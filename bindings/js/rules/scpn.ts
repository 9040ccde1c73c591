import type { ScpnLayer, ScpnLayerRoles, ScpnState } from "../generated/huncho.js";
import { isObject, plainCopy } from "../values.js";
import { wasm } from "../wasm/index.js";
import { asKey } from "./metrics.js";

const names: string[] = [];

type Fields<T> = (from: T) => Record<keyof T, unknown>;

/** As `plainCopy`, but only of what the core reads: a state may be an instance of a class, and hold much else. */
const copied = <T>(value: T, fields: Fields<T>): T => (isObject(value) ? (fields(value) as T) : plainCopy(value, 1));

const layerFields: Fields<ScpnLayer> = (layer) => ({
  R: plainCopy(layer.R, 0),
  amplitude_spread: plainCopy(layer.amplitude_spread, 0),
  mean_amplitude: plainCopy(layer.mean_amplitude, 0),
});

const layersOf = (layers: ScpnState["layers"]): unknown =>
  Array.isArray(layers) ? layers.map((layer) => copied(layer, layerFields)) : plainCopy(layers, 2);

const stateFields: Fields<ScpnState> = (state) => ({
  layers: layersOf(state.layers),
  stability_proxy: plainCopy(state.stability_proxy, 0),
  pac_max: plainCopy(state.pac_max, 0),
  mean_amplitude: plainCopy(state.mean_amplitude, 0),
  subcritical_fraction: plainCopy(state.subcritical_fraction, 0),
  boundary_violation_count: plainCopy(state.boundary_violation_count, 0),
  imprint_mean: plainCopy(state.imprint_mean, 0),
});

const roleFields: Fields<ScpnLayerRoles> = (roles) => ({
  goodLayers: plainCopy(roles.goodLayers, 1),
  badLayers: plainCopy(roles.badLayers, 1),
});

/**
 * Flattens an SCPN state into the metrics that SCPN's rules and guards read. `R_good_<j>` and `R_bad_<j>` are
 * numbered by position in their list: `badLayers: [4]` gives `R_bad_0`.
 */
export function scpnMetrics(state: ScpnState, roles: ScpnLayerRoles = {}): Record<string, number> {
  const numbers = wasm.scpnValues(copied(state, stateFields), copied(roles, roleFields));
  const metrics: Record<string, number> = {};
  for (let at = 0; at < numbers.length; at += 2) {
    const key = (numbers[at] as number) | 0;
    names[key] ??= asKey(wasm.scpnName(key));
    metrics[names[key]] = numbers[at + 1] as number;
  }
  return metrics;
}
