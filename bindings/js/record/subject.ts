// Takes a policy of any kind to the fold that replays it.
import { ConfigError } from "../errors.js";
import { type AnyHuncho, Huncho, huncho } from "../huncho/huncho.js";
import type { Reread } from "../journal/frame.js";
import type { Model, Questions, State } from "../model/types.js";
import { Policy } from "../policy/policy.js";
import { MetricPolicy } from "../rules/loaded.js";
import type { Protocol } from "../rules/protocol.js";
import type { Rules } from "../rules/rules.js";
import type { Supervisor } from "../rules/supervisor.js";
import { DmnModel } from "../tables/dmn.js";
import { Table } from "../tables/table.js";
import { wasm } from "../wasm/index.js";
import { byteSlots } from "../wasm/slots.js";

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

export function asHuncho(policy: Decides): AnyHuncho {
  return policy instanceof Policy ? withoutModel(policy) : (policy as AnyHuncho);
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
  if (name !== undefined) return String(name);
  if (policy instanceof Table) return policy.id;
  if (policy instanceof DmnModel) return policy.decisions[decisionIn(policy, decision)] as string;
  if (policy.name !== undefined) return policy.name;
  throw new ConfigError(
    'replay: the policy has no name; add a top-level "name:" to its file, or give the name that it was recorded under',
  );
}

export function foldOf(policy: Recordable, options: RecordingReplayOptions): wasm.RecordingFold {
  const [name, { RecordingFold }] = [recordedName(policy, options), wasm];
  if (policy instanceof Table) return RecordingFold.ofTable(name, policy.core);
  if (policy instanceof DmnModel)
    return RecordingFold.ofDecision(name, policy.core, decisionIn(policy, options.decision));
  const { machine } = policy.host;
  if (policy.kind === "rules") return RecordingFold.ofRules(name, machine as wasm.RulesMachine);
  if (policy.kind === "protocol") return RecordingFold.ofProtocol(name, machine as wasm.ProtocolMachine);
  return RecordingFold.ofSupervisor(name, machine as wasm.SupervisorMachine);
}

/** @internal Replays what `reader` has. It knows only where the records are, so they are read again. */
export function foldReader(fold: wasm.RecordingFold, reader: wasm.JournalReader, reread: Reread): void {
  for (let span = fold.nextPiece(reader); span; span = fold.nextPiece(reader)) {
    const bytes = reread(span);
    byteSlots(bytes.length).set(bytes);
    fold.pushPiece(reader, bytes.length);
  }
}
