// Checks the arguments of a step, before anything can change.
import type { Regime } from "../generated/huncho.js";
import { described } from "../values.js";
import * as wasm from "../wasm/index.js";

/** A regime as a step takes it. Any letter case is read. */
export type RegimeName = Regime | Lowercase<Regime> | Capitalize<Lowercase<Regime>>;

/** @internal In the order of the core. */
export const REGIMES: readonly Regime[] = ["NOMINAL", "DEGRADED", "RECOVERY", "CRITICAL"];

/** Of the other spellings. */
const regimePositions = new Map<unknown, number>();

/** @internal */
export function regimePosition(regime: unknown): number {
  for (let at = 0; at < REGIMES.length; at++) if (REGIMES[at] === regime) return at;
  let position = regimePositions.get(regime);
  if (position === undefined) {
    if (typeof regime !== "string")
      throw new TypeError(`regime must be one of ${REGIMES.join(", ")}, not ${described(regime)}`);
    position = wasm.regimePosition(regime);
    regimePositions.set(regime, position);
  }
  return position;
}

/** @internal */
export function checkTime(now: unknown): void {
  if (Number.isFinite(now)) return;
  const got = typeof now === "number" ? now : described(now);
  throw new TypeError(`now must be a finite number of seconds, such as Date.now() / 1000, not ${got}`);
}
