import type { Action, SupervisorExplanation, SupervisorState } from "../generated/huncho.js";
import { described } from "../values.js";
import type { wasm } from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import { Host, type Seat } from "./host.js";
import { checkTime, REGIMES } from "./input.js";
import { MetricPolicy } from "./loaded.js";
import type { Metrics } from "./metrics.js";
import { appendActions, Firings, NET_HEADER, netResult, type ProtocolStep } from "./output.js";

export interface SupervisorInput<M = Metrics> {
  metrics: M;
  /** The time in seconds. One below the highest so far counts as that highest. */
  now: number;
  /** A hard safety bound is broken, which forces CRITICAL. */
  hardViolation?: boolean | undefined;
}

export interface SupervisorStep extends ProtocolStep {
  /** The regime in force. */
  regime: ProtocolStep["regime"];
  /** The default actions of the regime, then those of the rules that fired. */
  actions: Action[];
}

function isViolation(hardViolation: unknown): boolean {
  if (typeof (hardViolation ?? false) === "boolean") return hardViolation === true;
  throw new TypeError(`hardViolation must be true or false, not ${described(hardViolation)}`);
}

/** A loaded supervisor. */
export class Supervisor extends MetricPolicy {
  readonly kind = "supervisor";
  readonly #host: Host<wasm.SupervisorMachine>;
  readonly #actions: readonly Action[][];
  readonly #defaults: Action[][] = [];
  readonly #tuning: string;

  /** @internal */
  constructor(machine: wasm.SupervisorMachine, tuning: string) {
    const host = new Host(machine);
    super(host);
    this.#tuning = tuning;
    this.#host = host;
    this.#actions = this.rules.map((_, rule) => machine.actions(rule));
  }

  /** @internal Its options, as JSON. */
  get tuning(): string {
    return this.#tuning;
  }

  /** A run of its own: fresh and NOMINAL, or continuing from what `state()` gave. */
  start(state?: SupervisorState | null): SupervisorRun {
    return new SupervisorRun(this, this.#host, this.#host.newSeat(state), new Firings(this.rules, this.#actions));
  }

  /** @internal The default actions of a regime with a layer or -1, fetched at first use. */
  defaultActions(regime: number, layer: number): readonly Action[] {
    const key = (layer + 1) * REGIMES.length + regime;
    this.#defaults[key] ??= this.#host.machine.defaultActions(regime, layer);
    return this.#defaults[key];
  }
}

/** A started supervisor. */
export class SupervisorRun {
  /** The supervisor that it runs. */
  readonly policy: Supervisor;
  readonly #host: Host<wasm.SupervisorMachine>;
  readonly #seat: Seat;
  readonly #firings: Firings;

  /** @internal */
  constructor(policy: Supervisor, host: Host<wasm.SupervisorMachine>, seat: Seat, firings: Firings) {
    this.policy = policy;
    this.#host = host;
    this.#seat = seat;
    this.#firings = firings;
  }

  /** Proposes a regime, passes it through the gate, and runs the rules under the result. */
  step<M extends Metrics<M>>({ metrics, now, hardViolation }: SupervisorInput<M>): SupervisorStep {
    const host = this.#host;
    const violated = isViolation(hardViolation);
    checkTime(now);
    const values = host.reader.values(metrics);
    const named = host.inventory.metrics.length;
    const end = host.seat(this.#seat).step(host.send(values), named, values.length - named, now, violated);

    const slots = numberSlots(end);
    const { regime, fired, marking } = netResult(slots, host.inventory);
    const layerSlot = NET_HEADER + 2 * (slots[2] as number);
    const actions: Action[] = [];
    appendActions(actions, this.policy.defaultActions(slots[0] as number, slots[layerSlot] as number));
    // Asked for again, because fetching the defaults may have grown the memory.
    this.#firings.take(numberSlots(end), layerSlot + 1, end, actions);
    return { regime, actions, fired, marking };
  }

  /** The names of the rules that fired in the last step. */
  get firedRules(): string[] {
    return this.#firings.names();
  }

  /** Says how the regime would come about, and why each transition and rule would or would not fire. */
  explain<M extends Metrics<M>>({ metrics, now, hardViolation }: SupervisorInput<M>): SupervisorExplanation {
    const violated = isViolation(hardViolation);
    checkTime(now);
    const present = this.#host.reader.present(metrics);
    return this.#host.seat(this.#seat).explain(...present, now, violated);
  }

  /** @internal */
  get resumed(): boolean {
    return this.#seat.resumed;
  }

  /** What it remembers, as plain JSON for `start`. */
  state(): SupervisorState {
    return this.#host.seat(this.#seat).state();
  }
}
