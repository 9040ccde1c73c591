// Lets people write answers briefly: `urgent: 0.9`, `topic: billing`, `topic: { billing: 0.8, bug: 0.2 }`.
import type { Question, Questions, RawAnswer } from "../model/types.js";
import { isObject, numberOrNaN } from "../values.js";
import * as wasm from "../wasm/index.js";
import { UsageError } from "./command.js";

/** A distribution whose mean is `score`, on the two levels around it. */
function around(score: number): Record<string, number> {
  const [below, above] = [Math.floor(score), score - Math.floor(score)];
  return above === 0 ? { [below]: 1 } : { [below]: 1 - above, [below + 1]: above };
}

/** As for a model that states none. */
const confidenceOf = (probabilities: object): number =>
  wasm.margin(Float64Array.from(Object.values(probabilities), numberOrNaN));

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
    return { type, score: given, probabilities, confidence: confidenceOf(probabilities) };
  }
  // YAML reads the label 404 as a number.
  const probabilities = ["string", "number", "boolean"].includes(typeof given) ? { [String(given)]: 1 } : given;
  if (!isObject(probabilities)) return given;
  const [choice] = Object.entries(probabilities).sort((a, b) => Number(b[1]) - Number(a[1]))[0] ?? [];
  return { type, choice, probabilities, confidence: confidenceOf(probabilities) };
}

const EXAMPLES = { noul: "a probability, such as 0.9", choice: "a label", score: "a number, such as 1.5" };

export function rawAnswersIn(input: Record<string, unknown>, questions: Questions): Record<string, RawAnswer> {
  const ids = Object.keys(questions);
  const answered = ids.filter((id) => Object.hasOwn(input, id));
  // A journal may answer more than this policy asks. Anything else that nothing reads is a slip.
  const isSpare = (answer: unknown): boolean => answered.length === ids.length && isObject(answer) && "type" in answer;
  const stray = Object.keys(input).find((id) => !ids.includes(id) && !isSpare(input[id]));
  if (stray !== undefined) {
    const fix = stray === "previous" ? "give it beside the input, not in it" : wasm.suggest(stray, ids);
    throw new UsageError(`there is no question "${stray}"; ${fix}`);
  }
  const answerTo = (id: string, question: Question): RawAnswer => {
    const answer = spelledOut(question, input[id]);
    if (isObject(answer)) return answer as RawAnswer;
    throw new UsageError(`the answer to "${id}" is ${JSON.stringify(answer)}; give ${EXAMPLES[question.type]}`);
  };
  return Object.fromEntries(answered.map((id) => [id, answerTo(id, questions[id] as Question)]));
}
