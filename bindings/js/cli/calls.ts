// Calls a policy of any kind in one way, for `eval` and `test`.
import { wrapAnswers } from "../answers/questions.js";
import type {
  DmnExplanation,
  Explanation,
  ProtocolExplanation,
  RecordingKind,
  RulesExplanation,
  SupervisorExplanation,
  Via,
} from "../generated/huncho.js";
import type { Policy } from "../policy/policy.js";
import type { Loaded } from "../record/load.js";
import { decisionIn } from "../record/subject.js";
import { decoded, encoded } from "../record/values.js";
import type { DmnModel } from "../tables/dmn.js";
import type { Explained, Table } from "../tables/table.js";
import { described, isObject, messageOf } from "../values.js";
import * as wasm from "../wasm/index.js";
import { rawAnswersIn } from "./answers.js";
import { UsageError } from "./command.js";

export interface Call {
  /** As JSON, with the tags of a record. */
  readonly input: unknown;
  readonly previous?: string | null | undefined;
  readonly decision?: string | null | undefined;
}

export interface Called {
  /** What the policy returned, as JSON. */
  readonly result: unknown;
  /** That in one line, as a journal has it. */
  readonly outcome: string;
  readonly via?: Via;
  /** The parts of the policy that produced it, as `Caller.parts` names them. */
  readonly covers: readonly string[];
}

export type AnyExplanation =
  Explanation | Explained | DmnExplanation | RulesExplanation | ProtocolExplanation | SupervisorExplanation;

/** A started policy. */
export interface Caller {
  call(call: Call): Called;
  /** It changes nothing. */
  explain(call: Call): AnyExplanation;
  /** Its clauses, rules and transitions. */
  parts(): string[];
}

function inputIn({ input, previous, decision }: Call, takes?: "previous" | "decision"): Record<string, unknown> {
  if (previous != null && takes !== "previous")
    throw new UsageError("only a policy with clauses takes a previous outcome");
  if (decision != null && takes !== "decision") throw new UsageError("only a DMN model takes a decision");
  if (isObject(input)) return decoded(input) as Record<string, unknown>;
  throw new UsageError(`the input is ${input === null ? "empty" : described(input)}; give an object`);
}

function called(kind: RecordingKind, returned: unknown, covers: readonly string[]): Called {
  const json = JSON.stringify(kind === "dmn" ? encoded(returned) : returned);
  return { result: JSON.parse(json), outcome: wasm.outcomeOf(kind, json), covers };
}

function clauseCaller(policy: Policy<unknown>): Caller {
  const { outline, questions } = policy;
  const parts = outline.clauses.map(({ outcome }, index) => `clause ${index + 1} (${outcome})`);
  if (outline.fallback !== undefined) parts.push(`else (${outline.fallback})`);
  const explain = (call: Call): Explanation => {
    const input = inputIn(call, "previous");
    return policy.explain(questions ? wrapAnswers(rawAnswersIn(input, questions), questions) : input, call.previous);
  };
  return {
    explain,
    parts: () => parts,
    call(call) {
      const { outcome, via, clauses } = explain(call);
      const winner = clauses.findIndex(({ status }) => status === "entered" || status === "held");
      return { result: { outcome, via }, outcome, via, covers: [parts.at(winner) as string] };
    },
  };
}

function tableCaller(table: Table): Caller {
  const part = (rule: number | null): string => (rule === null ? "default" : `rule ${rule}`);
  return {
    explain: (call) => table.explain(inputIn(call)),
    parts: () => [...table.rules.map((_, index) => part(index + 1)), ...(table.default ? [part(null)] : [])],
    call(call) {
      const verdict = table.evaluate(inputIn(call));
      return called("table", verdict, [part(verdict.matchedRuleIndex)]);
    },
  };
}

/** A model does not list its rules, so they are learnt from the decisions that run. */
function dmnCaller(model: DmnModel, known: Set<string>): Caller {
  const decisionOf = ({ decision }: Call): string => {
    try {
      return model.decisions[decisionIn(model, decision ?? undefined)] as string;
    } catch (cause) {
      throw new UsageError(messageOf(cause), { cause });
    }
  };
  const explain = (call: Call): DmnExplanation => model.explain(decisionOf(call), inputIn(call, "decision"));
  return {
    explain,
    parts: () => [...model.decisions, ...known],
    call(call) {
      const [result, covers] = [model.evaluate(decisionOf(call), inputIn(call, "decision")), [] as string[]];
      for (const { name, rules, taken } of explain(call).decisions) {
        covers.push(name);
        for (const { index } of rules) known.add(`${name}, rule ${index}`);
        for (const index of taken) covers.push(`${name}, rule ${index}`);
      }
      return called("dmn", result, covers);
    },
  };
}

const STEP_KEYS = { rules: ["metrics", "now", "regime"], supervisor: ["metrics", "now", "hardViolation"] };

function runCaller(
  { kind, policy }: Extract<Loaded, { kind: "rules" | "protocol" | "supervisor" }>,
  state: unknown,
): Caller {
  const run = policy.start(state as never);
  const rules = policy.rules.map((name) => `rule ${name}`);
  // Transitions may share a name.
  const transitions = policy.transitions.map((name, index) => `transition ${index + 1} (${name})`);
  const argumentOf = (call: Call): never => {
    const input = inputIn(call);
    if (kind === "protocol") return (isObject(input.metrics) ? input.metrics : input) as never;
    const stray = Object.keys(input).find((key) => !STEP_KEYS[kind].includes(key));
    if (stray !== undefined)
      throw new UsageError(`a step takes no "${stray}"; ${wasm.suggest(stray, STEP_KEYS[kind])}`);
    return input as never;
  };
  return {
    explain: (call) => run.explain(argumentOf(call)),
    parts: () => [...rules, ...transitions],
    call(call) {
      const why: Partial<SupervisorExplanation> = run.explain(argumentOf(call));
      const covers = [
        ...rules.filter((_, index) => why.rules?.[index]?.fires),
        ...transitions.filter((_, index) => why.transitions?.[index]?.fires),
      ];
      return called(kind, run.step(argumentOf(call)), covers);
    },
  };
}

/** Gives the means to start the policy, fresh or from a state. */
export function starterOf(loaded: Loaded): (state?: unknown) => Caller {
  if (loaded.kind !== "policy" && loaded.kind !== "table" && loaded.kind !== "dmn")
    return (state) => runCaller(loaded, state);
  const caller =
    loaded.kind === "policy"
      ? clauseCaller(loaded.policy)
      : loaded.kind === "table"
        ? tableCaller(loaded.policy)
        : dmnCaller(loaded.policy, new Set());
  return (state) => {
    if (state === undefined || state === null) return caller;
    throw new UsageError("only rules, nets and supervisors have a state; for a policy's hold, give previous");
  };
}
