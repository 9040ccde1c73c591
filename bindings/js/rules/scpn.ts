import type { ScpnLayerRoles, ScpnState } from "../generated/huncho.js";
import { wasm } from "../wasm/index.js";
import { asKey } from "./metrics.js";

const names: string[] = [];

/**
 * Flattens an SCPN state into the metrics that SCPN's rules and guards read. `R_good_<j>` and `R_bad_<j>` are
 * numbered by position in their list: `badLayers: [4]` gives `R_bad_0`.
 */
export function scpnMetrics(state: ScpnState, roles: ScpnLayerRoles = {}): Record<string, number> {
  const numbers = wasm.scpnValues(state, roles);
  const metrics: Record<string, number> = {};
  for (let at = 0; at < numbers.length; at += 2) {
    const key = (numbers[at] as number) | 0;
    names[key] ??= asKey(wasm.scpnName(key));
    metrics[names[key]] = numbers[at + 1] as number;
  }
  return metrics;
}
