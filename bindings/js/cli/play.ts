import { once } from "node:events";
import { command, countIn, EXIT, UsageError } from "./command.js";
import { print, printAside } from "./output.js";
import { isJournal, isModule, openPolicy, rulesFileOf } from "./policies.js";
import { serve } from "./server.js";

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
    // What is wrong with a file that does not load is for the page to show.
    const rules = policy && (await openPolicy(policy).then(rulesFileOf, () => undefined));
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
