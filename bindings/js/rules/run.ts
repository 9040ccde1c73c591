import type { Action } from "../generated/huncho.js";
import type { RunMemory } from "./host.js";
import type { MetricPolicy } from "./loaded.js";
import type { ActionLists } from "./output.js";

/** What started rules, nets and supervisors have in common. */
export abstract class MetricRun<Policy extends MetricPolicy, State> {
  /** What it was started from. */
  readonly policy: Policy;
  readonly #memory: RunMemory;

  /** @internal */
  constructor(policy: Policy, state: State | null | undefined) {
    this.policy = policy;
    this.#memory = policy.host.start(state);
  }

  /** @internal */
  get resumedFrom(): string | undefined {
    return this.#memory.resumedFrom;
  }

  /** What it remembers, as plain JSON for `start`. */
  state(): State {
    return this.policy.host.machine.state(this.seat()) as State;
  }

  /** @internal What it remembers, as bare numbers in the slots. That is many times cheaper than `state`. */
  packed(): Float64Array {
    return this.policy.host.pack(this.seat());
  }

  /** @internal Where it is in the machine. This uses the slots. */
  protected seat(): number {
    return this.policy.host.seat(this.#memory);
  }
}

/** A run that fires rules. */
export abstract class FiringRun<Policy extends MetricPolicy, State> extends MetricRun<Policy, State> {
  readonly #fired: number[] = [];
  #firedCount = 0;

  /** The names of the rules that fired in the last step. */
  get firedRules(): string[] {
    return this.#fired.slice(0, this.#firedCount).map((rule) => this.policy.rules[rule] as string);
  }

  /** @internal Notes the rules in a range of slots. */
  protected noteFired(slots: Float64Array, start: number, end: number): void {
    this.#firedCount = end - start;
    for (let at = start; at < end; at++) this.#fired[at - start] = (slots[at] as number) | 0;
  }

  /** @internal Appends the actions of the rules that fired. */
  protected withFired(actions: Action[], ofRule: ActionLists): Action[] {
    for (let at = 0; at < this.#firedCount; at++) ofRule.append(this.#fired[at] as number, actions);
    return actions;
  }
}
