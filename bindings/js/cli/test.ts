import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Case, CaseStep } from "../generated/huncho.js";
import { decoded } from "../record/values.js";
import { isDate, isObject, messageOf } from "../values.js";
import * as wasm from "../wasm/index.js";
import { type Call, type Called, type Caller, starterOf } from "./calls.js";
import { command, EXIT, JSON_OPTION, UsageError } from "./command.js";
import { inFile, readSourceFile } from "./diagnostics.js";
import { counted, dim, green, grouped, type Line, print, printJson, red, section } from "./output.js";
import { checkPrevious, openPolicy, POLICY_OPTIONS, retuned, WITH_OPTION } from "./policies.js";
import { type Trial, unwrapped } from "./trial.js";

interface Failure {
  readonly file: string;
  readonly line: number;
  readonly name: string;
  readonly expected: string;
  readonly actual: string;
}

/** An object may leave members out, at the top and as an item of a list. Anything deeper must be whole. */
function fits(expected: unknown, actual: unknown, mayOmit = true): boolean {
  if (Array.isArray(expected) && Array.isArray(actual))
    return expected.length === actual.length && expected.every((item, index) => fits(item, actual[index]));
  if (!mayOmit || !isObject(expected) || !isObject(actual) || isDate(expected))
    return isDeepStrictEqual(expected, actual);
  return Object.entries(expected).every(
    ([key, member]) => Object.hasOwn(actual, key) && fits(member, actual[key], false),
  );
}

/** A table's case may give just the outputs. */
function isExpected({ expect, via }: CaseStep, called: Called): boolean {
  const { result, outcome } = called;
  const outputs = isObject(result) && "tableId" in result ? result.outputs : undefined;
  const isLike = (actual: unknown): boolean => fits(decoded(expect), decoded(actual));
  const isMet = expect === outcome || isLike(result) || (outputs !== undefined && isLike(outputs));
  return isMet && (via === null || via === called.via);
}

/** What happened, if it is not what the step expects. */
function surpriseIn(step: CaseStep, call: Call, caller: Caller, covered: Set<string>): string | undefined {
  let called: Called;
  try {
    called = caller.call(call);
  } catch (error) {
    const thrown = `${(error as Error | undefined)?.name}: ${messageOf(error)}`;
    // A case that never reached the policy has tested nothing.
    return step.throws && thrown.includes(step.throws) && !(error instanceof UsageError) ? undefined : thrown;
  }
  for (const part of called.covers) covered.add(part);
  if (!step.throws && isExpected(step, called)) return undefined;
  const shown = typeof step.expect === "string" || step.throws ? called.outcome : JSON.stringify(called.result);
  return step.via ? `${shown} via ${called.via}` : shown;
}

function expectationOf({ expect, via, throws }: CaseStep): string {
  if (throws) return `an error with ${throws}`;
  return `${typeof expect === "string" ? expect : JSON.stringify(expect)}${via ? ` via ${via}` : ""}`;
}

function trialAt(place: string, given: Trial): Trial {
  try {
    const trial = unwrapped(given);
    checkPrevious(trial.opened, trial.call.previous, "previous", true);
    return trial;
  } catch (cause) {
    throw new UsageError(`${place}, ${messageOf(cause)}`, { cause });
  }
}

function filesIn(path: string, policy: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = readdirSync(path, { recursive: true, encoding: "utf8" })
    .map((name) => join(path, name))
    .filter((file) => /\.(ya?ml|json)$/i.test(file) && resolve(file) !== resolve(policy));
  if (files.length === 0) throw new UsageError(`there is no YAML or JSON file in ${path}`);
  return files.sort();
}

const lineAt = (source: Buffer, offset: number): number => String(source.subarray(0, offset)).split("\n").length;

const failureLines = ({ file, line, name, expected, actual }: Failure): Line[] => [
  [red("FAIL"), ` ${name} `, dim(`(${file}:${line})`)],
  `  expected: ${expected}`,
  `  actual:   ${actual}`,
  "",
];

export default command({
  operands: "POLICY CASES...",
  summary: "Run files of cases against a policy, and list what none covers",
  details: `CASES are YAML or JSON files, or folders of them. Each holds a list of { name, input, expect }, in which input
is as for eval. A case of rules, a net or a supervisor may hold steps, which share one run.`,
  options: {
    "require-coverage": { help: "Exit 1 if a clause, rule or transition is covered by no case" },
    ...WITH_OPTION,
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },
  examples: ["huncho test route.yaml route.cases.yaml", "huncho test fees.dmn.yaml cases/ --require-coverage"],
  async run([path, ...paths], values) {
    const opened = retuned(await openPolicy(path as string, values), values.with);
    const [start, covered, failures] = [starterOf(opened), new Set<string>(), [] as Failure[]];
    let cases = 0;
    for (const file of paths.flatMap((each) => filesIn(each, opened.file))) {
      const source = readSourceFile(file);
      const listed: Case[] = inFile(file, () => wasm.parseCases(source));
      cases += listed.length;
      for (const [index, { name, state, steps }] of listed.entries()) {
        let caller: Caller | undefined;
        for (const [at, step] of steps.entries()) {
          const place = `${file}, case ${index + 1}`;
          const trial = trialAt(place, { opened, call: step, state: state ?? undefined, follows: at > 0 });
          caller ??= inFile(file, () => (trial.opened === opened ? start : starterOf(trial.opened))(trial.state));
          const actual = surpriseIn(step, trial.call, caller, covered);
          if (actual === undefined) continue;
          const title = `${name ?? `case ${index + 1}`}${steps.length > 1 ? `, step ${at + 1}` : ""}`;
          const line = lineAt(Buffer.from(source), step.offset);
          failures.push({ file, line, name: title, expected: expectationOf(step), actual });
          break;
        }
      }
    }
    const parts = start().parts();
    const uncovered = parts.filter((part) => !covered.has(part));
    const ok = failures.length === 0 && !(values["require-coverage"] && uncovered.length > 0);
    const [passed, failed] = [cases - failures.length, failures.length];
    if (values.json) printJson({ ok, passed, failed, failures, uncovered });
    else {
      const counts = `${counted(cases, "case")}: ${grouped(passed)} passed, ${grouped(failed)} failed`;
      print([
        ...failures.flatMap(failureLines),
        [(failed > 0 ? red : green)(counts), `; ${parts.length - uncovered.length} of ${parts.length} parts covered`],
        ...section(
          "Covered by no case",
          uncovered.map((part) => `  ${part}`),
        ),
      ]);
    }
    return ok ? EXIT.ok : EXIT.failed;
  },
});
