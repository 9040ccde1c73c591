import { starterOf } from "./calls.js";
import { command, EXIT, JSON_OPTION } from "./command.js";
import { readData } from "./data.js";
import { explanationLines } from "./explanations.js";
import { print, printJson } from "./output.js";
import { checkPrevious, openPolicy, POLICY_OPTIONS, retuned, WITH_OPTION } from "./policies.js";
import { unwrapped } from "./trial.js";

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
