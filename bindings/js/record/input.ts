import type { Recording } from "../generated/huncho.js";
import { isObject, setOwn } from "../values.js";
import { decoded, isOpaque, keyOfPath, pathOfKey } from "./values.js";

function contextOf(facts: Record<string, unknown>): Record<string, unknown> {
  const context: Record<string, unknown> = {};
  const isKeptWhole = (key: string): boolean => Object.hasOwn(facts, key) && !isOpaque(facts[key]);
  const entries = Object.entries(facts).map(([key, fact]) => [pathOfKey(key), decoded(fact)] as const);
  for (const [path, value] of entries.sort(([a], [b]) => a.length - b.length)) {
    // Its holder has it already, and may be a list or null, which takes no member.
    const isHeld = path.some((_, depth) => depth > 0 && isKeptWhole(keyOfPath(path.slice(0, depth))));
    if (value === undefined || isHeld) continue;
    let holder = context;
    for (const step of path.slice(0, -1)) {
      if (!Object.hasOwn(holder, step) || !isObject(holder[step])) setOwn(holder, step, {});
      holder = holder[step] as Record<string, unknown>;
    }
    setOwn(holder, path.at(-1) as string, value);
  }
  return context;
}

/** What a recorded call was given, as far as it was kept, in the form that `evaluate`, `step` and `explain` take. */
export function inputOf<Input = Record<string, unknown>>(record: Recording): Input {
  const { kind, facts, regime, now, hardViolation } = record;
  if (facts) return contextOf(facts) as Input;
  const metrics = Object.fromEntries(
    Object.entries(record.metrics ?? {}).map(([name, value]) => [name, decoded(value)]),
  );
  if (kind === "protocol") return metrics as Input;
  return (
    kind === "rules" ? { regime, metrics, now } : { metrics, now, ...(hardViolation && { hardViolation }) }
  ) as Input;
}
