// Compares what two versions of a policy say, so that layout, comments and key order do not count.
import { stableStringify } from "../hash.js";
import { isObject } from "../values.js";
import { UsageError } from "./command.js";
import { parseData } from "./data.js";
import { readSourceFile } from "./diagnostics.js";
import { type Opened, rulesFileOf } from "./policies.js";

/** Something that was added if it has no `old`, and removed if it has no `new`. */
export interface Edit {
  readonly path: string;
  readonly old?: unknown;
  readonly new?: unknown;
}

export function contentOf(opened: Opened): unknown {
  const { file, text } = opened;
  if (opened.kind === "policy") {
    const { outline, questions, clauses: live } = opened.policy;
    const clauses = outline.clauses.map(({ outcome, thresholds }, index) => {
      const { read, hold } = outline.clauses[index]?.text ?? live[index] ?? {};
      const exit = hold && String(hold);
      return thresholds
        ? { outcome, select: String(read), enter: thresholds.enter, exit: thresholds.exit ?? thresholds.enter }
        : { outcome, test: String(read), exit };
    });
    return { name: outline.name, questions, clauses, else: outline.fallback };
  }
  if (opened.kind === "table") return { ...opened.policy.core.definition(), facts: undefined };
  if (opened.kind === "dmn" || text === undefined)
    throw new UsageError(`diff cannot compare ${file}; replay a journal with each version instead`);
  const { name, protocol_net, rules } = parseData(file, text) as Record<string, unknown>;
  const rulesFile = rulesFileOf(opened);
  const linked = rulesFile && (parseData(rulesFile, readSourceFile(rulesFile)) as Record<string, unknown>).rules;
  return { name, protocol_net, rules: linked ?? rules };
}

/** A function's text does not show what it closes over, and a huncho's branches are not compared. */
export const hasHiddenParts = (opened: Opened): boolean =>
  opened.kind === "policy" &&
  (opened.policy.outline.clauses.some(({ text }) => !text) || Boolean(opened.huncho?.decider.blueprint.branches.size));

/** The items by their names or outcomes, if those tell them apart. */
function byName(items: readonly unknown[]): Map<string, unknown> | undefined {
  const named = new Map(items.map((item) => [isObject(item) ? (item.name ?? item.outcome) : undefined, item]));
  const areNamed = named.size === items.length && [...named.keys()].every((name) => typeof name === "string");
  return areNamed ? (named as Map<string, unknown>) : undefined;
}

const byPosition = (items: readonly unknown[]): Map<string, unknown> =>
  new Map(items.map((item, index) => [String(index + 1), item]));

function memberEdits(old: Map<string, unknown>, next: Map<string, unknown>, pathOf: (key: string) => string): Edit[] {
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((key) =>
    editsOf(old.get(key), next.get(key), pathOf(key)),
  );
}

function listEdits(old: readonly unknown[], next: readonly unknown[], path: string): Edit[] {
  const [before, after, pathOf] = [byName(old), byName(next), (key: string) => `${path}[${key}]`];
  if (!before || !after) return memberEdits(byPosition(old), byPosition(next), pathOf);
  const [was, is] = [[...before.keys()], [...after.keys()]];
  const kept = was.filter((name) => after.has(name));
  const isReordered = is.filter((name) => before.has(name)).some((name, index) => name !== kept[index]);
  return [
    ...memberEdits(before, after, pathOf),
    ...(isReordered ? [{ path: `${path} (order)`, old: was, new: is }] : []),
  ];
}

export function editsOf(old: unknown, next: unknown, path = ""): Edit[] {
  if ((old === undefined) === (next === undefined) && stableStringify(old) === stableStringify(next)) return [];
  if (isObject(old) && isObject(next)) {
    const pathOf = (key: string): string => (path ? `${path}.${key}` : key);
    return memberEdits(new Map(Object.entries(old)), new Map(Object.entries(next)), pathOf);
  }
  if (Array.isArray(old) && Array.isArray(next) && [...old, ...next].every(isObject)) return listEdits(old, next, path);
  return [{ path, old, new: next }];
}
