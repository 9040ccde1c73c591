// The work behind the view of a policy of clauses.
import {
  type Frame,
  type FrameReplay,
  type Histogram,
  histogram,
  type Loaded,
  loadAny,
  proposePolicy,
  stringifyPolicy,
  wrapAnswers,
} from "huncho-wasm";
import { rowOf } from "./changes.js";
import { once } from "./once.js";
import type { ClauseDetail } from "./types.js";

type LoadedPolicy = Extract<Loaded, { kind: "policy" }>;
export type Huncho = NonNullable<LoadedPolicy["huncho"]>;

/** How many of a key's decisions are shown on either side of the chosen one. */
const REACH = 20;

/** A file without questions takes those that the journal answers. */
export function hunchoOf({ policy, huncho }: LoadedPolicy, frame: Frame): Huncho {
  if (huncho) return huncho;
  const proposed = once(frame, [policy.name], () => loadAny(proposePolicy(frame, policy.name)) as LoadedPolicy);
  const whole = stringifyPolicy({ outline: policy.outline, questions: proposed.policy.questions });
  return (loadAny(whole) as LoadedPolicy).huncho as Huncho;
}

export function histograms(frame: Frame, huncho: Huncho): (Histogram | undefined)[] {
  return huncho.policy.outline.clauses.map(
    ({ thresholds, text }, clause) =>
      thresholds && once(frame, [huncho.name, huncho.questions, text], () => histogram(frame, huncho, { clause })),
  );
}

export function clauseDetail(huncho: Huncho, { results }: FrameReplay, index: number): ClauseDetail {
  const rows = results.timeline(index, REACH).map((row) => ({
    ...rowOf(row.index, row),
    previous: row.previous,
    explanation: huncho.policy.explain(wrapAnswers(row.record.answers, huncho.questions ?? {}), row.previous),
  }));
  return { kind: "clauses", index, rows };
}
