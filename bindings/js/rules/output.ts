// Builds the results of a step from the positions that it left in the slots.
import type { Action, Inventory, Regime } from "../generated/huncho.js";
import { setOwn } from "../values.js";
import { REGIMES } from "./input.js";

export interface ProtocolStep {
  /** The most severe regime among the marked places. */
  regime: Regime;
  /** The transition that fired. */
  fired: string | null;
  /** The tokens afterwards, without the empty places. */
  marking: Record<string, number>;
}

/** @internal The slots before the places of a net's result. */
export const NET_HEADER = 3;

/** @internal */
export function netResult(slots: Float64Array, { places, transitions }: Inventory): ProtocolStep {
  const marking: Record<string, number> = {};
  for (let at = NET_HEADER, end = at + 2 * ((slots[2] as number) | 0); at < end; at += 2)
    setOwn(marking, places[(slots[at] as number) | 0] as string, slots[at + 1] as number);
  const fired = (slots[1] as number) | 0;
  return {
    regime: REGIMES[(slots[0] as number) | 0] as Regime,
    fired: fired < 0 ? null : (transitions[fired] as string),
    marking,
  };
}

/** @internal Lists of actions by number, each fetched at its first use. That may grow the memory. */
export class ActionLists {
  readonly #fetch: (key: number) => Action[];
  readonly #lists: Action[][] = [];

  constructor(fetch: (key: number) => Action[]) {
    this.#fetch = fetch;
  }

  /** Appends copies, so that a caller may change what it is given. */
  append(key: number, actions: Action[]): void {
    this.#lists[key] ??= this.#fetch(key);
    const list = this.#lists[key];
    for (let at = 0; at < list.length; at++) {
      const { knob, scope, value, ttlS, justification } = list[at] as Action;
      actions.push({ knob, scope, value, ttlS, justification });
    }
  }
}
