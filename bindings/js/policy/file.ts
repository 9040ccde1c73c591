import { Sheet } from "../answers/sheet.js";
import type { Answers } from "../answers/types.js";
import { ConfigError } from "../errors.js";
import type { Thresholds } from "../generated/huncho.js";
import { type AnyHuncho, Huncho, huncho } from "../huncho/huncho.js";
import type { HunchoOptions } from "../huncho/types.js";
import type { Questions, State } from "../model/types.js";
import { checkedText, type SourceOptions } from "../source.js";
import { countOrZero, optionalText, plainCopy } from "../values.js";
import * as wasm from "../wasm/index.js";
import { clauseFromText } from "./clause.js";
import { type ClauseThresholds, Policy } from "./policy.js";

/** Reads a policy file, YAML or JSON. If it has questions, its selectors are checked against them. */
export function loadPolicy<A = unknown, O extends string = string>(
  text: string,
  options: SourceOptions = {},
): Policy<A, O> {
  const { outline, questions } = wasm.parsePolicyFile(checkedText(text, "loadPolicy"), optionalText(options.file));
  const clauses = outline.clauses.map((clause) => clauseFromText(outline.name, clause));
  return new Policy(outline, clauses, { sheet: questions && new Sheet(questions as Questions), source: text });
}

/** Reads a policy file that has questions, as a huncho. `huncho types` writes the type arguments for a file. */
export function loadHuncho<Q extends Questions = Questions, O extends string = string>(
  text: string,
  options: HunchoOptions,
): Huncho<State, Q, O> {
  const policy = loadPolicy<Answers>(checkedText(text, "loadHuncho")) as unknown as Policy<never>;
  const { decider } = huncho(policy.name, options);
  if (!policy.questions) throw decider.fault("the file has no questions; add them, or read it with loadPolicy()");
  return new Huncho({ ...decider.blueprint, policy });
}

/** A policy file for a policy or a huncho whose selectors and tests are all text. A shape and branches are not in it. */
export function stringifyPolicy(from: AnyHuncho | Pick<Policy<never>, "outline" | "questions">): string {
  return wasm.stringifyPolicyFile(
    plainCopy("policy" in from ? from.policy.outline : from.outline, 4),
    JSON.stringify(from.questions) ?? "null",
  );
}

/** A policy file's `text` with other thresholds for the clause at `index` in its outline. Comments and layout stay. */
export function setThresholds(text: string, index: number, thresholds: ClauseThresholds): string {
  if (countOrZero(index) !== index) throw new ConfigError("setThresholds: give the clause's place as a number, from 0");
  return wasm.setThresholds(checkedText(text, "setThresholds"), index, plainCopy(thresholds, 1) as Thresholds);
}
