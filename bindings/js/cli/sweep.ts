import { type Sweep, type SweepGoal, sweep } from "../evidence/sweep.js";
import type { Candidates, Constraints, Costs, SweepRow } from "../generated/huncho.js";
import * as wasm from "../wasm/index.js";
import { command, EXIT, JSON_OPTION, numberIn, UsageError, type Values } from "./command.js";
import { frameOf, journalsIn, labelsIn, unlabelledError } from "./journals.js";
import {
  bold,
  columns,
  counted,
  cyan,
  dim,
  fixed,
  green,
  grouped,
  type Line,
  print,
  printJson,
  warn,
} from "./output.js";
import { hunchoIn, type NamedHuncho, numericOutcomes, openPolicy, retuned, WITH_OPTION } from "./policies.js";

const OPTIONS = {
  outcome: { value: "NAME", help: "The numeric clause to sweep, unless there is only one" },
  enter: { value: "VALUES", help: "A list such as 0.7,0.8, or FROM:TO:STEP (default 0.05:0.95:0.05)" },
  exit: { value: "VALUES", help: "Likewise. Without it, exit equals enter" },
  labels: { value: "FILE", help: "What really happened, for precision, recall and the best row" },
  cost: { value: "KIND=N", repeats: true, help: "The cost of a falseAlarm, a miss or a flap. May be repeated" },
  "min-precision": { value: "SHARE", help: "Recommend only among rows with this precision" },
  "min-recall": { value: "SHARE", help: "Likewise for recall" },
  "max-flap-rate": { value: "SHARE", help: "Likewise for flaps per decision" },
  ...WITH_OPTION,
  ...JSON_OPTION,
} as const;

const COSTS = ["falseAlarm", "miss", "flap"];

function candidatesIn(text: string, option: string): Candidates {
  if (!text.includes(":")) return text.split(",").map((each) => numberIn(each, option));
  const [from, to, step, extra] = text.split(":").map((each) => numberIn(each, option));
  if (step === undefined || extra !== undefined) throw new UsageError(`${option} ${text}: write FROM:TO:STEP`);
  return { from: from as number, to: to as number, step };
}

function goalIn(values: Values<typeof OPTIONS>): SweepGoal {
  const costs = values.cost?.map((cost) => {
    const [kind = "", amount = ""] = cost.split(/=(.*)/);
    if (!COSTS.includes(kind)) throw new UsageError(`--cost ${cost}: ${wasm.suggest(kind, COSTS)}`);
    return [kind, numberIn(amount, `--cost ${kind}`)];
  });
  const names = { minPrecision: "min-precision", minRecall: "min-recall", maxFlapRate: "max-flap-rate" } as const;
  const bounds = Object.entries(names).flatMap(([name, option]) => {
    const text = values[option];
    return text === undefined ? [] : [[name, numberIn(text, `--${option}`)]];
  });
  if ((costs || bounds.length > 0) && values.labels === undefined)
    throw new UsageError("costs and constraints need --labels");
  return {
    costs: costs && (Object.fromEntries(costs) as Costs),
    constraints: bounds.length > 0 ? (Object.fromEntries(bounds) as Constraints) : undefined,
  };
}

function sweptOutcome({ policy }: NamedHuncho, values: Values<typeof OPTIONS>): string {
  const numeric = numericOutcomes(policy);
  if (numeric.length === 0) throw new UsageError(`"${policy.name}" has no numeric clause to sweep`);
  const outcome = values.outcome ?? (numeric.length === 1 ? numeric[0] : undefined);
  if (outcome === undefined) throw new UsageError(`give --outcome: one of ${numeric.join(", ")}`);
  const enter = policy.outline.clauses.find((clause) => clause.outcome === outcome)?.thresholds?.enter ?? 0;
  if (values.enter === undefined && (enter < 0 || enter > 1))
    throw new UsageError(`"${outcome}" enters at ${enter}, which is no probability; give --enter FROM:TO:STEP`);
  return outcome;
}

function sweepLines(title: string, { rows, best, recommended, cost, certainty }: Sweep, hasGoal: boolean): Line[] {
  const cells = (row: SweepRow) => {
    const marks = [row.current && "current", row === best && "best", row === recommended && "recommended"];
    const mark = marks.filter(Boolean).join(", ");
    const scores = certainty ? [row.precision, row.recall, row.f1].map(fixed) : [];
    const figures = [String(row.enter), String(row.exit), grouped(row.chosen), grouped(row.flaps), ...scores];
    return mark ? [...figures, `<- ${mark}`].map(mark === "current" ? cyan : green) : figures;
  };
  const heading = ["enter", "exit", "chosen", "flaps", ...(certainty ? ["precision", "recall", "f1"] : [])];
  const { gain } = certainty ?? {};
  const notes = [
    !certainty && "Give --labels to score the rows and mark the best.",
    hasGoal && !recommended && "No row meets the constraints.",
    cost && `Cost per decision: ${fixed(cost.current)} now, ${fixed(cost.recommended)} as recommended.`,
    gain &&
      `${cost ? "Cost saved" : "F1 gained"} on held-out keys: ${fixed(gain.heldOut)} (95% interval ${fixed(gain.low)} to ${fixed(gain.high)})${gain.low > 0 ? "" : ", which may be noise"}.`,
  ].filter((note) => typeof note === "string");
  const labelled = certainty ? `, ${grouped(certainty.labelled)} labelled` : "";
  return [
    [bold(title), `: ${counted(rows[0]?.n ?? 0, "record")}${labelled}`],
    "",
    ...columns([heading.map(dim), ...rows.map(cells)], (column) => column < heading.length),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

export default command({
  operands: "POLICY [JOURNAL...]",
  summary: "Replay one clause with many pairs of thresholds",
  details:
    "The policy's own pair is always a row. With labels, the best row has the highest F1, then the fewest flaps.",
  options: OPTIONS,
  examples: [
    "huncho sweep route.yaml decisions.jsonl --outcome page --labels labels.jsonl",
    "huncho sweep route.yaml decisions.jsonl --outcome page --enter 0.7:0.9:0.05 --exit 0.5,0.6",
    "huncho sweep route.yaml decisions.jsonl --labels labels.jsonl --cost miss=5 --cost falseAlarm=1",
  ],
  async run([path, ...paths], values) {
    const huncho = hunchoIn(retuned(await openPolicy(path as string), values.with), "sweep");
    const [outcome, goal] = [sweptOutcome(huncho, values), goalIn(values)];
    const enter = candidatesIn(values.enter ?? "0.05:0.95:0.05", "--enter");
    const exit = values.exit === undefined ? undefined : candidatesIn(values.exit, "--exit");
    const labels = values.labels === undefined ? undefined : labelsIn(values.labels);
    // A bad plan is refused before a long read.
    sweep([], huncho, { outcome, enter, exit });
    const frame = await frameOf(journalsIn(paths), huncho.name);
    const result = await sweep(frame, huncho, { outcome, enter, exit, labels, ...goal });
    if (values.labels !== undefined && !result.certainty?.labelled) throw unlabelledError(values.labels);
    if (result.certainty && result.rows.every(({ recall }) => Number.isNaN(recall))) {
      const slip = `no label says that "${outcome}" was due; a truth is true or false without quotes, or an outcome`;
      if (goal.costs ?? goal.constraints) throw new UsageError(slip);
      warn(slip);
    }
    if (values.json) printJson({ policy: huncho.name, outcome, ...result });
    else print(sweepLines(`${huncho.name}, ${outcome}`, result, Boolean(goal.costs ?? goal.constraints)));
    return EXIT.ok;
  },
});
