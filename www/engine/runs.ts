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

/** A replay keeps each step's outcome only. So the key's steps are taken again, for what fired and why. */
export function runDetail(
  policy: Rules | Protocol | Supervisor,
  { results }: RecordingFrameReplay,
  index: number,
): RunDetail {
  const rows = results.timeline(index);
  const own = rows.findIndex((row) => row.index === index);
  /** Each run, by the hash of the recorded state that it has reached, with its id and without. */
  const reached = new Map<string, Run>();
  const steps: Step[] = [];
  let explanation: ReturnType<Run["explain"]> = {};

  for (const [at, row] of rows.slice(0, own + REACH + 1).entries()) {
    const { record } = row;
    const carried = record.fresh
      ? undefined
      : (reached.get(`${record.run} ${record.from}`) ?? reached.get(`${record.from}`));
    const run = carried ?? (policy.start(record.fresh ? undefined : (record.start as never)) as Run);
    for (const key of [`${record.run} ${record.from}`, `${record.from}`]) reached.delete(key);
    for (const key of [`${record.run} ${record.to}`, `${record.to}`]) reached.set(key, run);

    const input = inputOf<{ metrics?: Step["metrics"] }>(record);
    if (at === own) explanation = run.explain(input);
    const result = run.step(input);
    if (at < own - REACH) continue;
    steps.push({
      ...rowOf(row.index, row),
      recordedRegime: regimeIn(record.result, record),
      regime: regimeIn(result, record),
      fired: [...(result.fired ? [result.fired] : []), ...(run.firedRules ?? [])],
      metrics: (policy.kind === "protocol" ? input : input.metrics) as Step["metrics"],
    });
  }
  const { message, transitions = [], rules = [] } = explanation;
  const names = [...new Set([...policy.transitions, ...policy.rules])];
  return { kind: "run", index, steps, names, message, reasons: [...transitions, ...rules] };
}
