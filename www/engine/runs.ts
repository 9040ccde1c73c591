// The work behind the view of rules, a net or a supervisor.
import {
  inputOf,
  type Protocol,
  type Recording,
  type RecordingFrameReplay,
  type Rules,
  type Supervisor,
} from "huncho-wasm";
import { rowOf } from "./changes.js";
import type { RunDetail, Step } from "./types.js";

type Reasons = RunDetail["reasons"];

/** What the three kinds of run have in common. */
interface Run {
  step(input: unknown): { regime?: string; fired?: string | null };
  explain(input: unknown): { message?: string; transitions?: Reasons; rules?: Reasons };
  readonly firedRules?: string[];
}

/** How many steps are shown on either side of the chosen one. */
const REACH = 150;

const regimeIn = (result: unknown, record: Recording): string =>
  String((result as { regime?: string } | null)?.regime ?? record.regime ?? "NOMINAL");

/** A replay keeps each step's outcome only. So the steps around the chosen one are taken again, for what fired and why. */
export function runDetail(
  policy: Rules | Protocol | Supervisor,
  { results }: RecordingFrameReplay,
  index: number,
): RunDetail {
  let explanation: ReturnType<Run["explain"]> = {};
  const steps = results.timeline(index, REACH).map((row): Step => {
    const run = policy.start(row.state as never) as Run;
    const input = inputOf<{ metrics?: Step["metrics"] }>(row.record);
    if (row.index === index) explanation = run.explain(input);
    const result = run.step(input);
    return {
      ...rowOf(row.index, row),
      recordedRegime: regimeIn(row.record.result, row.record),
      regime: regimeIn(result, row.record),
      fired: [...(result.fired ? [result.fired] : []), ...(run.firedRules ?? [])],
      metrics: (policy.kind === "protocol" ? input : input.metrics) as Step["metrics"],
    };
  });
  const { message, transitions = [], rules = [] } = explanation;
  const names = [...new Set([...policy.transitions, ...policy.rules])];
  return { kind: "run", index, steps, names, message, reasons: [...transitions, ...rules] };
}
