// Makes a function of a selector or a test that is text. It reads the inputs from the answers, and the core computes.
import type { QuestionOutline, SelectorInput } from "../generated/huncho.js";
import { numberOrNaN } from "../values.js";
import { wasm } from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";

const MOST_KEPT = 1024;

interface Compiled {
  readonly selector: wasm.Selector;
  readonly inputs: readonly SelectorInput[];
}

/** Building the same policy over and over then takes no more wasm memory than building it once. */
const compiled = new Map<string, Compiled>();

function compile(text: string, numeric: boolean, place: string): Compiled {
  const key = `${+numeric}${text}`;
  let known = compiled.get(key);
  if (known) return known;
  if (compiled.size === MOST_KEPT) compiled.clear();
  const selector = new wasm.Selector(text, numeric, place);
  known = { selector, inputs: selector.inputs() };
  compiled.set(key, known);
  return known;
}

/** NaN if the answers do not have it. What every object inherits is a function, and so counts as missing. */
function inputIn(answers: unknown, { path, kind, label }: SelectorInput): number {
  let value = answers;
  for (let step = 0; step < path.length; step++)
    value = typeof value === "object" ? (value as Record<string, unknown> | null)?.[path[step] as string] : undefined;
  if (kind === "number") return numberOrNaN(value);
  if (kind === "boolean") return typeof value === "boolean" ? +value : Number.NaN;
  if (kind === "equals") return typeof value === "string" ? +(value === label) : Number.NaN;
  const choice = value as { p?: unknown } | null | undefined;
  return typeof choice?.p === "function" ? numberOrNaN(choice.p(label)) : Number.NaN;
}

/** The function that `text` stands for, checked against `questions` if there are any. A test gives 1 or 0. */
export function textFunction(
  text: string,
  numeric: boolean,
  place: string,
  questions: QuestionOutline[] | undefined,
): (answers: unknown) => number {
  const { selector, inputs } = compile(text, numeric, place);
  if (questions) selector.check(questions, text, place);
  const computed = (answers: unknown): number => {
    const values = inputs.map((input) => inputIn(answers, input));
    const slots = numberSlots(values.length);
    for (let index = 0; index < values.length; index++) slots[index] = values[index] as number;
    const value = selector.value(values.length);
    return Number.isNaN(value) ? selector.valueOrThrow(values.length, place) : value;
  };
  const [only] = inputs;
  if (!only || !selector.isInput()) return computed;
  return (answers) => {
    const value = inputIn(answers, only);
    return Number.isNaN(value) ? computed(answers) : value;
  };
}
