import type { TableDiff, TableDifferences, TableResult } from "../generated/huncho.js";
import { isOfRules } from "../record/load.js";
import { diff, type Table } from "../tables/table.js";
import { messageOf } from "../values.js";
import * as wasm from "../wasm/index.js";
import { command, EXIT, JSON_OPTION, UsageError } from "./command.js";
import { contentOf, type Edit, editsOf, hasHiddenParts } from "./edits.js";
import { dim, green, type Line, print, printAside, printJson, red, section, warn, yellow } from "./output.js";
import { type Opened, openPolicy } from "./policies.js";

function resultText({ verdict, error }: TableResult): string {
  if (!verdict) return `error: ${error}`;
  const rule = verdict.isDefault ? "default" : `rule ${verdict.matchedRuleIndex}`;
  return `${wasm.outcomeOf("table", JSON.stringify(verdict))} (${rule})`;
}

function regionLines({ differences, complete, reason }: TableDifferences): Line[] {
  const lines = differences.flatMap(({ region, example, old, new: next }): Line[] => {
    const cells = Object.entries(region).filter(([, cell]) => cell !== "-");
    return [
      [
        `  ${cells.map(([input, cell]) => `${input}: ${cell}`).join(", ") || "any input"}`,
        dim(`, as in ${JSON.stringify(example)}`),
      ],
      red(`    - ${resultText(old)}`),
      green(`    + ${resultText(next)}`),
    ];
  });
  return complete ? lines : [...lines, yellow(`  There may be more: ${reason}`)];
}

function tableLines(result: TableDiff): Line[] {
  return [
    result.equivalent
      ? "The tables give the same outputs for every input of the declared types."
      : "The tables are not equivalent.",
    ...section("Where they differ", regionLines(result)),
    ...section("For a null, or a value of another type", regionLines(result.mistyped)),
  ];
}

function editLine({ path, old, new: next }: Edit): Line {
  if (old === undefined) return green(`+ ${path}: ${JSON.stringify(next)}`);
  if (next === undefined) return red(`- ${path}: ${JSON.stringify(old)}`);
  return yellow(`~ ${path}: ${JSON.stringify(old)} -> ${JSON.stringify(next)}`);
}

/** Tables whose inputs differ have no common space to be compared in. */
function regionsOf(old: Table, next: Table): TableDiff | undefined {
  try {
    return diff(old, next);
  } catch (error) {
    warn(messageOf(error));
    printAside(["The edits are listed instead."]);
    return undefined;
  }
}

const familyOf = ({ kind }: Opened): string => (isOfRules(kind) ? "rules" : kind);

export default command({
  operands: "OLD NEW",
  summary: "Compare two versions of a policy",
  details: `For tables, it gives the regions of input in which the outputs differ. For other kinds it lists the edits;
replay shows what those do. The exit code is 1 if the versions differ.`,
  options: JSON_OPTION,
  examples: ["huncho diff fees-v1.dmn.yaml fees.dmn.yaml", "huncho diff <(git show main:route.yaml) route.yaml"],
  async run([oldPath, newPath], { json }) {
    const [old, next] = [await openPolicy(oldPath as string), await openPolicy(newPath as string)];
    if (familyOf(old) !== familyOf(next))
      throw new UsageError(
        `${old.file} is of the kind "${old.kind}" and ${next.file} of "${next.kind}"; give two of one kind`,
      );
    const regions = old.kind === "table" && next.kind === "table" ? regionsOf(old.policy, next.policy) : undefined;
    const edits = regions ? [] : editsOf(contentOf(old), contentOf(next));
    const equivalent = regions?.equivalent ?? edits.length === 0;
    if (equivalent && [old, next].some(hasHiddenParts))
      throw new UsageError(
        "no edit shows, but functions and branches may hide one; replay a journal with each version",
      );
    if (json) printJson(regions ?? { equivalent, edits });
    else print(regions ? tableLines(regions) : equivalent ? ["The versions say the same."] : edits.map(editLine));
    return equivalent ? EXIT.ok : EXIT.failed;
  },
});
