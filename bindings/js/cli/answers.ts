// Lets people write answers briefly: `urgent: 0.9`, `topic: billing`, `topic: { billing: 0.8, bug: 0.2 }`.
import type { Question, Questions, RawAnswer } from "../model/types.js";
import { isObject } from "../values.js";
import { wasm } from "../wasm/index.js";
import { UsageError } from "./command.js";

/** A distribution whose mean is `score`, on the two levels around it. */
function around(score: number): Record<string, number> {
  const [below, above] = [Math.floor(score), score - Math.floor(score)];
  return above === 0 ? { [below]: 1 } : { [below]: 1 - above, [below + 1]: above };
}

/** What is no short form is left as it is, for the core to judge. */
function spelledOut({ type }: Question, given: unknown): unknown {
  if (isObject(given) && given.type === type) return given;
  if (type === "noul") {
    const p = isObject(given) ? given.p : given;
    return typeof p === "number" || typeof p === "boolean" ? { type, noul: Number(p) } : given;
  }
  if (type === "score") {
    if (typeof given !== "number") return given;
    const probabilities = around(given);
    return { type, score: given, probabilities, confidence: Math.max(...Object.values(probabilities)) };
  }
  const probabilities = typeof given === "string" ? { [given]: 1 } : given;
  if (!isObject(probabilities)) return given;
  const [choice, confidence] = Object.entries(probabilities).sort((a, b) => Number(b[1]) - Number(a[1]))[0] ?? [];
  return { type, choice, probabilities, confidence };
}

export function rawAnswersIn(input: Record<string, unknown>, questions: Questions): Record<string, RawAnswer> {
  const ids = Object.keys(questions);
  const lacking = ids.filter((id) => !Object.hasOwn(input, id));
  const stray = Object.keys(input).find((id) => !ids.includes(id));
  if (lacking.length > 0 && stray !== undefined)
    throw new UsageError(`there is no question "${stray}"; ${wasm.suggest(stray, ids)}`);
  const answered = Object.entries(questions).filter(([id]) => !lacking.includes(id));
  return Object.fromEntries(answered.map(([id, question]) => [id, spelledOut(question, input[id]) as RawAnswer]));
}
