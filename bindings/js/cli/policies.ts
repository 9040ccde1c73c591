// Opens the POLICY of a command: a file of any kind, or a module that exports a policy.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { FileKind, Recording } from "../generated/huncho.js";
import type { Huncho } from "../huncho/huncho.js";
import type { Questions, State } from "../model/types.js";
import { Policy } from "../policy/policy.js";
import { isOfRules, type LoadAnyOptions, type Loaded, loadAny } from "../record/load.js";
import { withoutModel } from "../record/subject.js";
import { MetricPolicy } from "../rules/loaded.js";
import { DmnModel } from "../tables/dmn.js";
import { Table } from "../tables/table.js";
import { isObject, messageOf } from "../values.js";
import * as wasm from "../wasm/index.js";
import { numberIn, UsageError, type Values } from "./command.js";
import { readData } from "./data.js";
import { readSourceFile } from "./diagnostics.js";

export type NamedHuncho = Huncho<State, Questions, string>;

export type Opened = Loaded & {
  readonly file: string;
  /** That of a file that is not a module. */
  readonly text?: string;
  /** One file may be rules or a supervisor, and has no room for a supervisor's options. A record says both. */
  readonly asRecorded?: (record: Recording) => Opened;
};

export const POLICY_OPTIONS = {
  kind: { value: "KIND", help: "Load the file as this kind, such as rules as a supervisor" },
  options: { value: "DATA", help: "A supervisor's options: a file, or JSON" },
} as const;

export const WITH_OPTION = {
  with: { value: "CHANGE", repeats: true, help: "Retune a numeric clause, as in page.enter=0.9. May be repeated" },
} as const;

const MODULE = /^(.+\.[cm]?[jt]s)(?:#(.+))?$/;

export const isModule = (path: string): boolean => MODULE.test(path);

/** A huncho is told by its parts, as it may come from another copy of the package. */
function asLoaded(value: unknown): Loaded | undefined {
  if (value instanceof Table) return { kind: "table", policy: value };
  if (value instanceof DmnModel) return { kind: "dmn", policy: value };
  if (value instanceof MetricPolicy) return { kind: value.kind, policy: value } as Loaded;
  if (value instanceof Policy) return { kind: "policy", policy: value, huncho: value.questions && withoutModel(value) };
  if (!isObject(value) || !value.decider || !value.policy) return undefined;
  const huncho = value as unknown as NamedHuncho;
  return { kind: "policy", policy: huncho.policy as Policy<unknown>, huncho: huncho.questions && huncho };
}

async function imported(path: string, chosen: string | undefined): Promise<Loaded> {
  if (!existsSync(path)) throw new UsageError(`cannot read ${path}: there is no such file; check the path`);
  const exported: Record<string, unknown> = await import(pathToFileURL(resolve(path)).href).catch((cause) => {
    const isTypeScript = cause?.code === "ERR_UNKNOWN_FILE_EXTENSION";
    const why = isTypeScript ? "this Node cannot run TypeScript; compile it first" : messageOf(cause);
    throw new UsageError(`cannot import ${path}: ${why}`, { cause });
  });
  const names = Object.keys(exported).filter((name) => asLoaded(exported[name]));
  if (names.length === 0) throw new UsageError(`${path} exports no policy; export a huncho, a table or rules from it`);
  const name = chosen ?? (names.includes("default") ? "default" : names.length === 1 ? names[0] : undefined);
  if (name === undefined)
    throw new UsageError(`${path} exports ${names.join(", ")}; name one, as in ${path}#${names[0]}`);
  if (!names.includes(name)) throw new UsageError(`${path} exports no policy "${name}"; ${wasm.suggest(name, names)}`);
  return asLoaded(exported[name]) as Loaded;
}

function loadFile(file: string, text: string, options: LoadAnyOptions): Opened {
  const readFile = (path: string): string => readSourceFile(resolve(dirname(file), path), path);
  return { ...loadAny(text, { ...options, file, supervisor: { ...options.supervisor, readFile } }), file, text };
}

export async function openPolicy(path: string, { kind, options }: Values<typeof POLICY_OPTIONS> = {}): Promise<Opened> {
  const [, module, chosen] = MODULE.exec(path) ?? [];
  if (module && (kind ?? options) !== undefined)
    throw new UsageError("--kind and --options are for files; a module loads its policy itself");
  if (module) return { ...(await imported(module, chosen)), file: module };
  if (isJournal(path)) throw new UsageError(`${path} looks like a journal; the policy comes first`);
  const text = readSourceFile(path);
  const maySupervise = (): boolean =>
    kind === undefined ? isOfRules(wasm.fileKind(text, path)) : kind === "supervisor";
  if (options !== undefined && !maySupervise()) throw new UsageError("--options is for a supervisor");
  if (options !== undefined) {
    const supervisor = await readData(options);
    if (!isObject(supervisor)) throw new UsageError("--options must be an object");
    return loadFile(path, text, { kind: "supervisor", supervisor });
  }
  const opened = loadFile(path, text, { kind: kind as FileKind | undefined });
  if (kind !== undefined || !isOfRules(opened.kind)) return opened;
  return { ...opened, asRecorded: (recorded) => loadFile(path, text, { recorded }) };
}

export const isJournal = (path: string): boolean => path === "-" || /\.(jsonl|ndjson|gz)$/i.test(path);

/** The path of the rules that a supervisor's file names, if it names any. */
export function rulesFileOf({ kind, file, text }: Pick<Opened, "kind" | "file" | "text">): string | undefined {
  const path = kind === "supervisor" && text !== undefined ? wasm.SupervisorMachine.policyPath(text) : undefined;
  return path && (isAbsolute(path) ? path : join(dirname(file), path));
}

export function hunchoIn(opened: Opened, purpose: string): NamedHuncho {
  if (opened.kind !== "policy")
    throw new UsageError(`${purpose} needs a policy with clauses, and ${opened.file} is of the kind "${opened.kind}"`);
  if (!opened.huncho) throw new UsageError(`${opened.file} has no questions, which ${purpose} needs; add them`);
  return opened.huncho;
}

/** No clause would hold an outcome that is misspelt. One that is like none of the policy's may be one that it retired. */
export function checkPrevious(
  { kind, policy }: Opened,
  previous: string | null | undefined,
  place: string,
  mayBeRetired = false,
): void {
  if (kind !== "policy" || previous == null || policy.outcomes.includes(previous)) return;
  const hint = wasm.suggest(previous, [...policy.outcomes]);
  if (mayBeRetired && !hint.startsWith("did you mean")) return;
  throw new UsageError(`${place}: the policy has no outcome "${previous}"; ${hint}`);
}

export const numericOutcomes = ({ outline }: Pick<Policy<unknown>, "outline">): string[] => [
  ...new Set(outline.clauses.filter(({ thresholds }) => thresholds).map(({ outcome }) => outcome)),
];

/** The policy with each `--with` applied. */
export function retuned(opened: Opened, changes: readonly string[] = []): Opened {
  if (changes.length === 0) return opened;
  if (opened.kind !== "policy")
    throw new UsageError(
      `--with retunes a numeric clause, and a file of the kind "${opened.kind}" has none; edit a copy`,
    );
  const [numeric, retuning] = [numericOutcomes(opened.policy), new Map<string, object>()];
  for (const change of changes) {
    const [, outcome, threshold, value] = /^(.*)\.(enter|exit)\s*=(.*)$/s.exec(change) ?? [];
    if (outcome === undefined || threshold === undefined || value === undefined)
      throw new UsageError(`--with ${change}: write OUTCOME.enter=NUMBER or OUTCOME.exit=NUMBER`);
    if (!numeric.includes(outcome))
      throw new UsageError(`--with ${change}: no numeric clause gives "${outcome}"; ${wasm.suggest(outcome, numeric)}`);
    retuning.set(outcome, { ...retuning.get(outcome), [threshold]: numberIn(value, `--with ${change}`) });
  }
  const byOutcome = Object.fromEntries(retuning);
  return { ...opened, policy: opened.policy.with(byOutcome), huncho: opened.huncho?.with(byOutcome) };
}
