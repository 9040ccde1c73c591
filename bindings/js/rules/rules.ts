import type { Action, RulesExplanation, RulesState } from "../generated/huncho.js";
import { checkedText, type SourceOptions } from "../source.js";
import { optionalText } from "../values.js";
import * as wasm from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import { Host } from "./host.js";
import { checkTime, type RegimeName, regimePosition } from "./input.js";
import { MetricPolicy } from "./loaded.js";
import type { Metrics } from "./metrics.js";
import { ActionLists } from "./output.js";
import { FiringRun } from "./run.js";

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
  readonly #actions: ActionLists;

  /** @internal */
  constructor(host: Host<wasm.RulesMachine>) {
    super(host);
    this.#host = host;
    this.#actions = new ActionLists((rule) => host.machine.actions(rule));
  }

  /** A run of its own: fresh, or continuing from what `state()` gave. */
  start(state?: RulesState | null): RulesRun {
    return new RulesRun(this, state, this.#host, this.#actions);
  }
}

/** Started rules, with their cooldowns and counts. */
export class RulesRun extends FiringRun<Rules, RulesState> {
  readonly #host: Host<wasm.RulesMachine>;
  readonly #actions: ActionLists;

  /** @internal */
  constructor(
    policy: Rules,
    state: RulesState | null | undefined,
    host: Host<wasm.RulesMachine>,
    actions: ActionLists,
  ) {
    super(policy, state);
    this.#host = host;
    this.#actions = actions;
  }

  /** Fires every rule that qualifies, and gives their actions in file order. */
  step<M extends Metrics<M>>({ regime, metrics, now }: RulesInput<M>): Action[] {
    const host = this.#host;
    const position = regimePosition(regime);
    checkTime(now);
    const values = host.reader.values(metrics);
    const end = host.machine.step(this.seat(), host.send(values), position, now);
    this.noteFired(numberSlots(end), 0, end);
    return this.withFired([], this.#actions);
  }

  /** Says why each rule would or would not fire. It changes nothing. */
  explain<M extends Metrics<M>>({ regime, metrics, now }: RulesInput<M>): RulesExplanation {
    const position = regimePosition(regime);
    checkTime(now);
    const present = this.#host.reader.present(metrics);
    return this.#host.machine.explain(this.seat(), ...present, position, now);
  }
}

/** Loads YAML or JSON that holds `rules`. */
export function loadRules(text: string, options: SourceOptions = {}): Rules {
  return new Rules(new Host(new wasm.RulesMachine(checkedText(text, "loadRules"), optionalText(options.file))));
}
