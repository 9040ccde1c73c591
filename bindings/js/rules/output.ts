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
  for (let at = NET_HEADER, end = at + 2 * (slots[2] as number); at < end; at += 2)
    setOwn(marking, places[slots[at] as number] as string, slots[at + 1] as number);
  const fired = slots[1] as number;
  return {
    regime: REGIMES[slots[0] as number] as Regime,
    fired: fired < 0 ? null : (transitions[fired] as string),
    marking,
  };
}

/** @internal Appends copies, so that a caller may change what it is given. */
export function appendActions(actions: Action[], more: readonly Action[]): void {
  for (let at = 0; at < more.length; at++) {
    const { knob, scope, value, ttlS, justification } = more[at] as Action;
    actions.push({ knob, scope, value, ttlS, justification });
  }
}

/** @internal The rules that fired in a run's last step. */
export class Firings {
  readonly #names: readonly string[];
  readonly #actions: readonly (readonly Action[])[];
  readonly #positions: number[] = [];
  #count = 0;

  constructor(names: readonly string[], actions: readonly (readonly Action[])[]) {
    this.#names = names;
    this.#actions = actions;
  }

  /** Notes the rules in a range of slots, and appends their actions. */
  take(slots: Float64Array, start: number, end: number, actions: Action[]): Action[] {
    this.#count = end - start;
    for (let at = start; at < end; at++) {
      const rule = (slots[at] as number) | 0;
      this.#positions[at - start] = rule;
      appendActions(actions, this.#actions[rule] as Action[]);
    }
    return actions;
  }

  names(): string[] {
    return this.#positions.slice(0, this.#count).map((rule) => this.#names[rule] as string);
  }
}
