// Makes a function of a selector or a test that is text. It reads the inputs from the answers, and the core computes.
import type { QuestionOutline, SelectorInput } from "../generated/huncho.js";
import { asKey, numberOrNaN } from "../values.js";
import * as wasm from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";

const MOST_KEPT = 1024;

type Input = (answers: unknown) => number;

interface Compiled {
  readonly selector: wasm.Selector;
  readonly inputs: readonly Input[];
}

/** Building the same policy over and over then takes no more wasm memory than building it once. */
const compiled = new Map<string, Compiled>();

function compile(text: string, numeric: boolean, place: string): Compiled {
  const key = `${+numeric}${text}`;
  let known = compiled.get(key);
  if (known) return known;
  if (compiled.size === MOST_KEPT) compiled.clear();
  const selector = new wasm.Selector(text, numeric, place);
  known = { selector, inputs: selector.inputs().map(inputOf) };
  compiled.set(key, known);
  return known;
}

const member = (value: unknown, name: string): unknown =>
  typeof value === "object" ? (value as Record<string, unknown> | null)?.[name] : undefined;

/** Gives NaN if the answers do not have it. What every object inherits is a function, and so counts as missing. */
function inputOf(input: SelectorInput): Input {
  const [path, label] = [input.path.map(asKey), asKey(input.label ?? "")];
  const [first = "", second] = path;
  // The commonest inputs, which get a load by a fixed name.
  if (input.kind === "number" && path.length === 2 && second === "p")
    return (answers) => numberOrNaN((member(answers, first) as { p?: unknown } | null | undefined)?.p);
  const valueIn = (answers: unknown): unknown => {
    let value = answers;
    for (let step = 0; step < path.length; step++) value = member(value, path[step] as string);
    return value;
  };
  if (input.kind === "number") return (answers) => numberOrNaN(valueIn(answers));
  if (input.kind === "boolean")
    return (answers) => {
      const value = valueIn(answers);
      return typeof value === "boolean" ? +value : Number.NaN;
    };
  if (input.kind === "equals")
    return (answers) => {
      const value = valueIn(answers);
      return typeof value === "string" ? +(value === label) : Number.NaN;
    };
  return (answers) => {
    const choice = valueIn(answers) as { p?: unknown } | null | undefined;
    return typeof choice?.p === "function" ? numberOrNaN(choice.p(label)) : Number.NaN;
  };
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
    const values = new Array<number>(inputs.length);
    for (let index = 0; index < values.length; index++) values[index] = (inputs[index] as Input)(answers);
    const slots = numberSlots(values.length);
    for (let index = 0; index < values.length; index++) slots[index] = values[index] as number;
    const value = selector.value(values.length);
    return Number.isNaN(value) ? selector.valueOrThrow(values.length, place) : value;
  };
  const [only] = inputs;
  if (!only || !selector.isInput()) return computed;
  return (answers) => {
    const value = only(answers);
    return Number.isNaN(value) ? computed(answers) : value;
  };
}
