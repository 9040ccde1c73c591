import type { Action, SupervisorExplanation, SupervisorState } from "../generated/huncho.js";
import { described } from "../values.js";
import type * as wasm from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import type { Host } from "./host.js";
import { checkTime, REGIMES } from "./input.js";
import { MetricPolicy } from "./loaded.js";
import type { Metrics } from "./metrics.js";
import { ActionLists, NET_HEADER, netResult, type ProtocolStep } from "./output.js";
import { FiringRun } from "./run.js";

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

/** What a supervisor shares with its runs. */
interface Shared {
  readonly host: Host<wasm.SupervisorMachine>;
  readonly ofRule: ActionLists;
  /** By `defaultsKey`. */
  readonly defaults: ActionLists;
}

/** One number for a regime and a layer or -1. */
const defaultsKey = (regime: number, layer: number): number => ((layer + 1) * REGIMES.length + regime) | 0;

/** A loaded supervisor. */
export class Supervisor extends MetricPolicy {
  readonly kind = "supervisor";
  /** @internal If it took its options from a record: those, as JSON. */
  accessor recordedOptions: string | undefined;
  readonly #shared: Shared;
  readonly #tuning: string;

  /** @internal */
  constructor(host: Host<wasm.SupervisorMachine>, tuning: string) {
    super(host);
    this.#tuning = tuning;
    this.#shared = {
      host,
      ofRule: new ActionLists((rule) => host.machine.actions(rule)),
      defaults: new ActionLists((key) =>
        host.machine.defaultActions(key % REGIMES.length, Math.floor(key / REGIMES.length) - 1),
      ),
    };
  }

  /** @internal Its options, as JSON. */
  get tuning(): string {
    return this.#tuning;
  }

  /** A run of its own: fresh and NOMINAL, or continuing from what `state()` gave. */
  start(state?: SupervisorState | null): SupervisorRun {
    return new SupervisorRun(this, state, this.#shared);
  }
}

/** A started supervisor. */
export class SupervisorRun extends FiringRun<Supervisor, SupervisorState> {
  readonly #shared: Shared;

  /** @internal */
  constructor(policy: Supervisor, state: SupervisorState | null | undefined, shared: Shared) {
    super(policy, state);
    this.#shared = shared;
  }

  /** Proposes a regime, passes it through the gate, and runs the rules under the result. */
  step<M extends Metrics<M>>({ metrics, now, hardViolation }: SupervisorInput<M>): SupervisorStep {
    const { host, ofRule, defaults } = this.#shared;
    const violated = isViolation(hardViolation);
    checkTime(now);
    const values = host.reader.values(metrics);
    const named = host.inventory.metrics.length;
    const end = host.machine.step(this.seat(), host.send(values), named, values.length - named, now, violated);

    const slots = numberSlots(end);
    const { regime, fired, marking } = netResult(slots, host.inventory);
    const layerSlot = NET_HEADER + 2 * ((slots[2] as number) | 0);
    this.noteFired(slots, layerSlot + 1, end);
    const actions: Action[] = [];
    defaults.append(defaultsKey(slots[0] as number, slots[layerSlot] as number), actions);
    return { regime, actions: this.withFired(actions, ofRule), fired, marking };
  }

  /** Says how the regime would come about, and why each transition and rule would or would not fire. */
  explain<M extends Metrics<M>>({ metrics, now, hardViolation }: SupervisorInput<M>): SupervisorExplanation {
    const { host } = this.#shared;
    const violated = isViolation(hardViolation);
    checkTime(now);
    const present = host.reader.present(metrics);
    return host.machine.explain(this.seat(), ...present, now, violated);
  }
}
