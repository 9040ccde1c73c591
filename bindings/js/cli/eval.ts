import type { Recording } from "../generated/huncho.js";
import { inputOf } from "../record/input.js";
import { replay } from "../record/replay.js";
import { encoded } from "../record/values.js";
import { isObject } from "../values.js";
import { type Call, starterOf } from "./calls.js";
import { command, EXIT, JSON_OPTION, UsageError } from "./command.js";
import { readData } from "./data.js";
import { explanationLines } from "./explanations.js";
import { print, printJson } from "./output.js";
import { checkPrevious, type Opened, openPolicy, POLICY_OPTIONS, retuned, WITH_OPTION } from "./policies.js";

/** A call, the policy that takes it, and the state that it starts from. */
interface Trial {
  readonly opened: Opened;
  readonly call: Call;
  readonly state: unknown;
}

const isRecording = (data: unknown): data is Recording =>
  isObject(data) && typeof data.huncho === "string" && isObject(data.facts ?? data.metrics);

/** The record's own call and state. As in a replay, what it did not keep is never guessed. */
function recordedTrial({ opened: file, call, state }: Trial, line: Recording): Trial {
  const opened = file.asRecorded?.(line) ?? file;
  if (opened.kind === "policy") throw new UsageError(`the record is of the kind "${line.kind}", not "policy"`);
  const record = state === undefined ? line : { ...line, fresh: false, start: state as never };
  const named = opened.kind === "dmn" ? opened.policy.decisions.find((name) => name === line.huncho) : undefined;
  const decision = call.decision ?? named;
  const [lack] = replay([record], opened.policy, { name: line.huncho, decision }).notReplayableReasons;
  if (lack) throw new UsageError(`the record is not replayable: ${lack.reason}; write the input out in full`);
  const input = encoded(inputOf(record));
  return { opened, call: { ...call, input, decision }, state: record.fresh ? undefined : record.start };
}

/** The input may be a line of a journal, or `{ answers, previous }`. */
function unwrapped(trial: Trial): Trial {
  const { opened, call } = trial;
  const { input } = call;
  if (isRecording(input)) return recordedTrial(trial, input);
  const takesAnswers = opened.kind === "policy" && !Object.hasOwn(opened.policy.questions ?? {}, "answers");
  if (!takesAnswers || !isObject(input) || !isObject(input.answers)) return trial;
  return { ...trial, call: { ...call, input: input.answers, previous: call.previous ?? (input.previous as string) } };
}

export default command({
  operands: "POLICY [INPUT]",
  summary: "Decide on one input",
  details: `INPUT is a YAML or JSON file, the JSON itself, or by default standard input. It holds a policy's answers,
a table's facts, the argument of a step, or a line of a journal. No model is called.`,
  options: {
    explain: { help: "Say why each clause, rule or transition did or did not win" },
    previous: { value: "OUTCOME", help: "The outcome before this one, which a clause may hold" },
    state: { value: "DATA", help: "The state that rules, a net or a supervisor start from: a file, or JSON" },
    decision: { value: "NAME", help: "Which decision of a DMN model" },
    ...WITH_OPTION,
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },
  examples: [
    `huncho eval route.yaml '{"urgent": 0.7, "topic": "billing"}' --previous page --explain`,
    "huncho eval fees.dmn.yaml parcel.json --json",
    "sed -n 212p decisions.jsonl | huncho eval route.yaml --explain",
  ],
  async run([path, input = "-"], values) {
    const { opened, call, state } = unwrapped({
      opened: retuned(await openPolicy(path as string, values), values.with),
      call: { input: await readData(input), previous: values.previous, decision: values.decision },
      state: values.state === undefined ? undefined : await readData(values.state),
    });
    checkPrevious(opened, values.previous, "--previous");
    const caller = starterOf(opened)(state);
    const explanation = values.explain ? caller.explain(call) : undefined;
    // A table explains a call that fails too, and that comes before the error.
    if (explanation && values.json) printJson(explanation);
    else if (explanation && "error" in explanation && explanation.error) print(explanationLines(explanation).slice(1));
    const { result, outcome } = caller.call(call);
    if (!values.json) print([outcome, ...(explanation ? explanationLines(explanation) : [])]);
    else if (!explanation) printJson(result);
    return EXIT.ok;
  },
});
