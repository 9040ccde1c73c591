import { type Calibration, calibrate } from "../evidence/calibrate.js";
import * as wasm from "../wasm/index.js";
import { command, countIn, EXIT, JSON_OPTION, UsageError } from "./command.js";
import { frameOf, journalsIn, labelsIn, unlabelledError } from "./journals.js";
import {
  bold,
  columns,
  counted,
  cyan,
  dim,
  fixed,
  grouped,
  type Line,
  print,
  printJson,
  section,
  warn,
} from "./output.js";
import { hunchoIn, isJournal, type NamedHuncho, openPolicy } from "./policies.js";

function questionIn(huncho: NamedHuncho | undefined, given: string | undefined): string {
  const ids = Object.keys(huncho?.questions ?? {});
  const question = given ?? (ids.length === 1 ? ids[0] : undefined);
  if (question === undefined) throw new UsageError(`give --question${huncho ? `: one of ${ids.join(", ")}` : ""}`);
  if (huncho && !ids.includes(question))
    throw new UsageError(`"${huncho.name}" has no question "${question}"; ${wasm.suggest(question, ids)}`);
  return question;
}

function checkLabel(huncho: NamedHuncho | undefined, question: string, label: string | undefined): void {
  const asked = huncho?.decider.sheet.outlines.find(({ id }) => id === question);
  if (!asked || label === undefined || asked.labels.includes(label)) return;
  if (asked.type === "noul") throw new UsageError(`"${question}" is a noul, which has no labels; leave --label out`);
  throw new UsageError(`"${question}" has no label "${label}"; ${wasm.suggest(label, asked.labels)}`);
}

/** Where the clauses that select just this probability enter. */
function thresholdsOn(huncho: NamedHuncho | undefined, selector: string): [outcome: string, enter: number][] {
  return (huncho?.policy.outline.clauses ?? []).flatMap(({ outcome, thresholds, text }) =>
    thresholds && text?.read.trim() === selector ? [[outcome, thresholds.enter]] : [],
  );
}

function calibrationLines(title: string, result: Calibration, thresholds: readonly [string, number][]): Line[] {
  const { n, brier, baseBrier, baseRate, logLoss, ece, auc, reliability, accuracyByConfidence } = result;
  const range = ({ lo, hi }: { lo: number; hi: number }): string => `${fixed(lo)} to ${fixed(hi)}`;
  const gaps = reliability.map(({ meanP, observed }) => Math.abs(observed - meanP));
  const [best, worst] = [Math.min(...gaps), Math.max(...gaps)].map((gap) => gaps.indexOf(gap));
  const bins = reliability.map((bin, index) => {
    const entering = thresholds.filter(([, enter]) => enter >= bin.lo && (enter < bin.hi || bin.hi === 1));
    const marks = entering.map(([outcome, enter]) => `current (${outcome} enters at ${enter})`);
    if (best !== worst && (index === best || index === worst)) marks.push(index === best ? "best" : "worst");
    const figures = [range(bin), grouped(bin.n), ...[bin.meanP, bin.observed, bin.observed - bin.meanP].map(fixed)];
    return marks.length > 0 ? [...figures, `<- ${marks.join(", ")}`].map(cyan) : figures;
  });
  const bands = accuracyByConfidence.map((band) => [range(band), grouped(band.n), fixed(band.accuracy)]);
  const isFigure = (column: number): boolean => column > 0 && column < 5;
  return [
    [bold(title), `: ${counted(n, "labelled record")}`],
    "",
    ...columns([
      [
        "Brier score",
        fixed(brier),
        dim(`always saying ${fixed(baseRate)} scores ${fixed(baseBrier)}; lower is better`),
      ],
      ["Log loss", fixed(logLoss)],
      ["Calibration error", fixed(ece)],
      ["AUC", fixed(auc)],
    ]),
    ...section("Reliability", columns([["probability", "n", "said", "observed", "gap"].map(dim), ...bins], isFigure)),
    ...section("Accuracy by confidence", columns([["confidence", "n", "accuracy"].map(dim), ...bands], isFigure)),
  ];
}

export default command({
  operands: "[POLICY] [JOURNAL...]",
  summary: "Measure how well a model's probabilities matched what happened",
  details: `With a policy, only its records are scored. Without one, all that answer the question are; the first
journal must then end in .jsonl, .ndjson or .gz.`,
  options: {
    labels: { value: "FILE", help: "What really happened. Required" },
    question: { value: "ID", help: "The question to score, unless the policy has only one" },
    label: { value: "LABEL", help: "For a choice or a score: the label or level whose probability is scored" },
    buckets: { value: "N", help: "The number of bins (default 10)" },
    ...JSON_OPTION,
  },
  examples: [
    "huncho calibrate route.yaml decisions.jsonl --labels labels.jsonl --question urgent",
    "huncho calibrate decisions.jsonl --labels topics.jsonl --question topic --label billing",
  ],
  async run(operands, values) {
    const [first = "-", ...rest] = operands;
    const huncho = isJournal(first) ? undefined : hunchoIn(await openPolicy(first), "calibrate");
    const [question, { label, labels }] = [questionIn(huncho, values.question), values];
    checkLabel(huncho, question, label);
    if (labels === undefined) throw new UsageError("give --labels FILE: calibrating needs what really happened");
    const buckets = values.buckets === undefined ? undefined : countIn(values.buckets, "--buckets");
    const outcome = labelsIn(labels);
    const frame = await frameOf(journalsIn(huncho ? rest : operands), huncho?.name);
    const result = await calibrate(frame, { question, label, buckets, outcome, huncho: huncho?.name });
    if (result.n === 0) throw unlabelledError(labels, huncho ? undefined : "--question and --label");
    if (label !== undefined && result.baseRate === 0)
      warn(`no truth in ${labels} is ${JSON.stringify(label)}; check its spelling there`);
    const selector = label === undefined ? `${question}.p` : `${question}.p(${JSON.stringify(label)})`;
    if (values.json) printJson({ question, label, ...result });
    else print(calibrationLines(selector, result, thresholdsOn(huncho, selector)));
    return EXIT.ok;
  },
});
