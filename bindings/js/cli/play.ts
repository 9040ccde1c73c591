import { once } from "node:events";
import { statSync } from "node:fs";
import { readText } from "../files.js";
import { command, countIn, EXIT, UsageError } from "./command.js";
import { print, printAside } from "./output.js";
import { isJournal, isModule, rulesFileOf } from "./policies.js";
import { serve } from "./server.js";

/** Found without loading the policy, as what is wrong with either file is for the page to show. */
function rulesFileBeside(file: string): string | undefined {
  try {
    const path = rulesFileOf({ kind: "supervisor", file, text: readText(file) });
    return path && statSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

export default command({
  operands: "[POLICY] [JOURNAL]",
  summary: "Serve the playground, to edit a policy and watch a journal replay",
  details: "It listens on this machine's loopback only, and writes no file. Stop it with Ctrl-C.",
  options: {
    labels: { value: "FILE", help: "What really happened, for sweeps and calibration" },
    port: { value: "N", help: "The port to listen on. By default, any that is free" },
  },
  examples: ["huncho play", "huncho play route.yaml decisions.jsonl --labels labels.jsonl --port 8080"],
  async run(operands, { labels, port }) {
    const [policy, journal] =
      operands.length === 1 && isJournal(operands[0] as string) ? [undefined, ...operands] : operands;
    if (policy !== undefined && isModule(policy))
      throw new UsageError(`the playground cannot run ${policy}; give a policy file, as stringifyPolicy() writes`);
    const rules = policy && rulesFileBeside(policy);
    const playground = await serve({
      policy,
      rules,
      journal,
      labels,
      port: port === undefined ? 0 : countIn(port, "--port"),
    });
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    print([playground.url]);
    printAside(["Open that in a browser. Stop with Ctrl-C."]);
    await stopped;
    await playground.close();
    return EXIT.ok;
  },
});
