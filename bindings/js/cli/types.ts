import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readText } from "../files.js";
import { command, EXIT, JSON_OPTION, UsageError } from "./command.js";
import { declarationsOf } from "./declarations.js";
import { printAside, printJson, red } from "./output.js";
import { openPolicy, POLICY_OPTIONS } from "./policies.js";

const firstLine = (text: string): string | undefined => text.split("\n", 1)[0];

export default command({
  operands: "POLICY",
  summary: "Write TypeScript types for a policy file",
  details: "They are a policy's questions and outcomes, a table's facts and outputs, or the metrics that rules read.",
  options: {
    out: { value: "FILE", short: "o", help: "Write to this file, not to standard output" },
    check: { help: "Write nothing, and exit 1 if the --out file is out of date" },
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },
  examples: ["huncho types route.yaml --out src/route.ts", "huncho types route.yaml --out src/route.ts --check"],
  async run([path], values) {
    const { out, check, json } = values;
    if (check && out === undefined) throw new UsageError("--check needs --out, the file to compare with");
    const types = declarationsOf(await openPolicy(path as string, values));
    const existing = out !== undefined && existsSync(out) ? readText(out).replaceAll("\r\n", "\n") : "";
    const ok = !check || existing === types;
    if (out !== undefined && !check) {
      if (existing.trim() !== "" && firstLine(existing) !== firstLine(types))
        throw new UsageError(`${out} was not written by this command; remove it, or name another file`);
      mkdirSync(dirname(out), { recursive: true });
      writeFileSync(out, types);
    }
    if (json) printJson({ ok, types });
    else if (out === undefined) process.stdout.write(types);
    if (!ok) printAside([[red("failed"), `: ${out} is out of date; run this again without --check`]]);
    return ok ? EXIT.ok : EXIT.failed;
  },
});
