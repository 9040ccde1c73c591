import type { Action, RulesExplanation, RulesState } from "../generated/huncho.js";
import { wasm } from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import { Host, type Seat } from "./host.js";
import { checkText, checkTime, type RegimeName, regimePosition } from "./input.js";
import { MetricPolicy } from "./loaded.js";
import type { Metrics } from "./metrics.js";
import { Firings } from "./output.js";

export interface RulesInput<M = Metrics> {
  regime: RegimeName;
  metrics: M;
  /** The time in seconds. One below the highest so far counts as that highest. */
  now: number;
}

/** Loaded rules. */
export class Rules extends MetricPolicy {
  readonly kind = "rules";
  readonly #host: Host<wasm.RulesMachine>;
  readonly #actions: readonly Action[][];

  /** @internal */
  constructor(machine: wasm.RulesMachine) {
    const host = new Host(machine);
    super(host);
    this.#host = host;
    this.#actions = this.rules.map((_, rule) => machine.actions(rule));
  }

  /** A run of its own: fresh, or continuing from what `state()` gave. */
  start(state?: RulesState | null): RulesRun {
    return new RulesRun(this, this.#host, this.#host.newSeat(state), new Firings(this.rules, this.#actions));
  }
}

/** Started rules, with their cooldowns and counts. */
export class RulesRun {
  /** The rules that it runs. */
  readonly policy: Rules;
  readonly #host: Host<wasm.RulesMachine>;
  readonly #seat: Seat;
  readonly #firings: Firings;

  /** @internal */
  constructor(policy: Rules, host: Host<wasm.RulesMachine>, seat: Seat, firings: Firings) {
    this.policy = policy;
    this.#host = host;
    this.#seat = seat;
    this.#firings = firings;
  }

  /** Fires every rule that qualifies, and gives their actions in file order. */
  step<M extends Metrics<M>>({ regime, metrics, now }: RulesInput<M>): Action[] {
    const host = this.#host;
    const position = regimePosition(regime);
    checkTime(now);
    const values = host.reader.values(metrics);
    const machine = host.seat(this.#seat);
    const end = machine.step(host.send(values), position, now);
    return this.#firings.take(numberSlots(end), 0, end, []);
  }

  /** The names of the rules that fired in the last step. */
  get firedRules(): string[] {
    return this.#firings.names();
  }

  /** Says why each rule would or would not fire. It changes nothing. */
  explain<M extends Metrics<M>>({ regime, metrics, now }: RulesInput<M>): RulesExplanation {
    const position = regimePosition(regime);
    checkTime(now);
    const present = this.#host.reader.present(metrics);
    return this.#host.seat(this.#seat).explain(...present, position, now);
  }

  /** @internal */
  get resumed(): boolean {
    return this.#seat.resumed;
  }

  /** What it remembers, as plain JSON for `start`. */
  state(): RulesState {
    return this.#host.seat(this.#seat).state();
  }
}

/** Loads YAML or JSON that holds `rules`. */
export function loadRules(text: string): Rules {
  return new Rules(new wasm.RulesMachine(checkText("loadRules", text)));
}
