import type { Recording } from "../generated/huncho.js";
import { isObject, setOwn } from "../values.js";
import { decoded, pathOfKey } from "./values.js";

function contextOf(facts: Record<string, unknown>): Record<string, unknown> {
  const context: Record<string, unknown> = {};
  for (const [key, fact] of Object.entries(facts)) {
    const [path, value] = [pathOfKey(key), decoded(fact)];
    if (value === undefined) continue;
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
