// What replay takes as a policy, and the name that its records carry.
import { ConfigError } from "../errors.js";
import { type AnyHuncho, Huncho, huncho } from "../huncho/huncho.js";
import type { Model, Questions, State } from "../model/types.js";
import { Policy } from "../policy/policy.js";
import { MetricPolicy } from "../rules/loaded.js";
import type { Protocol } from "../rules/protocol.js";
import type { Rules } from "../rules/rules.js";
import type { Supervisor } from "../rules/supervisor.js";
import { DmnModel } from "../tables/dmn.js";
import { Table } from "../tables/table.js";
import { described } from "../values.js";

/** What a `recorder` can record the calls of. */
export type Recordable = Table<never, unknown> | DmnModel | Rules | Protocol | Supervisor;

/** A huncho, or a policy from a file that has questions. */
export type Decides<O extends string = string> =
  AnyHuncho<O> | (Pick<Policy<never>, "outline" | "questions"> & { decide(answers: never): O });

export interface RecordingReplayOptions {
  /** The name that the recorder was given, if it was given one. */
  readonly name?: string | undefined;
  /** Which decision of a DMN model, unless it has only one. */
  readonly decision?: string | undefined;
}

export const isRecordable = (policy: unknown): policy is Recordable =>
  policy instanceof Table || policy instanceof DmnModel || policy instanceof MetricPolicy;

const NO_MODEL = {
  evaluate: () => Promise.reject(new ConfigError("the policy was loaded without a model; use loadHuncho to decide")),
} as unknown as Model;

/** A huncho that can be replayed and swept, but has no model to ask. */
export function withoutModel(policy: Policy<never>): Huncho<State, Questions, string> {
  return new Huncho({ ...huncho(policy.name, { model: NO_MODEL }).decider.blueprint, policy });
}

/** The members under which a recorder, a run and what `loadAny` gives have what replay takes. */
const WRAPPED = ["table", "model", "policy", "run"];

export function asHuncho(policy: Decides, caller: string): AnyHuncho {
  if (policy instanceof Policy) return withoutModel(policy);
  if ((policy as AnyHuncho | undefined)?.decider) return policy as AnyHuncho;
  const member = WRAPPED.find((name) => name in Object(policy))?.replace("run", "run.policy");
  const fix = member ? `pass its .${member}` : "pass a huncho, or a policy, table, DMN model, rules, net or supervisor";
  throw new ConfigError(`${caller}: got ${described(policy)} in place of a policy; ${fix}`);
}

/** The position of the decision that is meant. */
export function decisionIn(model: DmnModel, decision: string | undefined): number {
  if (decision !== undefined) return model.core.find(String(decision));
  if (model.decisions.length === 1) return 0;
  const names = model.decisions.map((name) => JSON.stringify(name)).join(", ");
  throw new ConfigError(`the DMN model has ${model.decisions.length} decisions; name one of ${names} as the decision`);
}

/** The name that the policy's records carry. */
export function recordedName(policy: Recordable, { name, decision }: RecordingReplayOptions): string {
  if (decision !== undefined && !(policy instanceof DmnModel))
    throw new ConfigError("replay: only a DMN model takes a decision; leave it out");
  if (name !== undefined) return String(name);
  if (policy instanceof Table) return policy.id;
  if (policy instanceof DmnModel) return policy.decisions[decisionIn(policy, decision)] as string;
  if (policy.name !== undefined) return policy.name;
  throw new ConfigError(
    'replay: the policy has no name; add a top-level "name:" to its file, or give the name that it was recorded under',
  );
}
