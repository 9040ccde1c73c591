import type { Diagnostic, FileKind, TableReport } from "../generated/huncho.js";
import { loadSupervisor } from "../rules/load.js";
import { messageOf } from "../values.js";
import { command, EXIT, JSON_OPTION } from "./command.js";
import { diagnosticLines, errorLines } from "./diagnostics.js";
import { counted, dim, green, type Line, print, printAside, printJson } from "./output.js";
import { type Opened, openPolicy, POLICY_OPTIONS } from "./policies.js";

type Finding = Diagnostic & { readonly example?: Record<string, unknown> | null };

interface Asked {
  readonly metrics: string[] | undefined;
  readonly ignoreDefault: boolean;
  readonly isKindGiven: boolean;
}

interface Checked {
  readonly file: string;
  readonly kind: FileKind | null;
  readonly findings: readonly Finding[];
}

/** A search that was cut short has proved nothing, and must not pass as clean. */
function tableFindings({ findings, complete, reason }: TableReport, owner: string): Finding[] {
  const cutShort: Finding = {
    code: "incomplete",
    severity: "warning",
    message: `${owner}: the check is not complete: ${reason}`,
    help: "cover it with cases for `huncho test`, and pass --allow-warnings",
  };
  return complete ? findings : [...findings, cutShort];
}

/** A slip in one of a supervisor's keys makes the file pass for plain rules or a plain net. */
function ignoredKeys({ kind, file, text }: Opened): Finding[] {
  if (kind === "supervisor" || text === undefined) return [];
  using supervisor = loadSupervisor(text, { file });
  return supervisor.check().filter(({ code }) => code === "ignored-key");
}

function findingsIn(opened: Opened, { metrics, ignoreDefault, isKindGiven }: Asked): Finding[] {
  const { kind, policy } = opened;
  if (kind === "policy") return policy.check();
  if (kind === "table") return tableFindings(policy.check({ ignoreDefault }), `table '${policy.id}'`);
  if (kind === "dmn")
    return policy.decisions.flatMap((name) =>
      tableFindings(policy.check(name, { ignoreDefault }), `decision '${name}'`),
    );
  return [...(isKindGiven ? [] : ignoredKeys(opened)), ...policy.check({ metrics })];
}

function checkedLines({ file, findings }: Checked): Line[] {
  if (findings.length === 0) return [[green("ok"), ` ${file}`]];
  return findings.flatMap((finding) => [
    ...diagnosticLines(finding),
    ...(finding.example ? [[dim("  example"), `: ${JSON.stringify(finding.example)}`]] : []),
    "",
  ]);
}

export default command({
  operands: "POLICY...",
  summary: "Find what cannot work as its author meant",
  details: `That is a file that does not load, a clause or rule that can never win, a missing else, a gap or an overlap
in a table, and more. Any finding gives exit code 1.`,
  options: {
    "allow-warnings": { help: "Exit 0 if there are only warnings" },
    metrics: { value: "NAMES", help: "The metrics that you supply, with commas between. Reading another is a finding" },
    "ignore-default": { help: "Report the inputs that fall to a table's default as gaps" },
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },
  examples: ["huncho check policies/*.yaml", "huncho check agent.yaml --metrics error_rate,p95_ms"],
  async run(paths, values) {
    const metrics = values.metrics?.split(",").flatMap((name) => name.trim() || []);
    const asked = { metrics, ignoreDefault: values["ignore-default"] === true, isKindGiven: values.kind !== undefined };
    const files: Checked[] = [];
    let isUnreadable = false;
    for (const file of paths) {
      try {
        const opened = await openPolicy(file, values);
        const findings = findingsIn(opened, asked);
        files.push({
          file,
          kind: opened.kind,
          findings: findings.map((each) => ({ ...each, file: each.file ?? file })),
        });
      } catch (error) {
        const { diagnostic } = error as { diagnostic?: Diagnostic };
        const unreadable: Finding = { code: "unreadable-file", severity: "error", message: messageOf(error), file };
        if (diagnostic || values.json) files.push({ file, kind: null, findings: [diagnostic ?? unreadable] });
        if (!diagnostic) printAside(errorLines(error));
        isUnreadable ||= !diagnostic;
      }
    }
    const all = files.flatMap(({ findings }) => findings);
    const errors = all.filter(({ severity }) => severity === "error").length;
    const ok = !isUnreadable && (values["allow-warnings"] ? errors : all.length) === 0;
    const total = `${counted(errors, "error")} and ${counted(all.length - errors, "warning")} in ${counted(files.length, "file")}`;
    if (values.json) printJson({ ok, files });
    else print([...files.flatMap(checkedLines), ...(all.length > 0 ? [total] : [])]);
    return isUnreadable ? EXIT.badInput : ok ? EXIT.ok : EXIT.failed;
  },
});
