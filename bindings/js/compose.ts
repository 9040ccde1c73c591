import { numberOrNaN } from "./values.js";
import * as wasm from "./wasm/index.js";
import { raw } from "./wasm/index.js";
import { numberSlots } from "./wasm/slots.js";

// As the facade's `apply` numbers them.
const [ALL, ANY, WEIGHTED, UNCERTAIN, VIOLATION] = [0, 1, 2, 3, 4];

/** `values` is no list of the user's, so no getter runs while the slots are filled. */
function compose(number: number, values: readonly unknown[], option?: unknown): number {
  const { length } = values;
  const slots = numberSlots(length);
  for (let i = 0; i < length; i++) slots[i] = numberOrNaN(values[i]);
  const isGiven = option !== undefined;
  const value = raw.compose(number, length, +isGiven, numberOrNaN(option));
  return Number.isNaN(value) ? wasm.composeOrThrow(number, length, isGiven, numberOrNaN(option)) : value;
}

/** The least of `ps`: all must be likely. 0 when there is none. */
export function all(...ps: number[]): number {
  return compose(ALL, ps);
}

/** The greatest of `ps`: one is enough. 0 when there is none. */
export function any(...ps: number[]): number {
  return compose(ANY, ps);
}

/** The weighted mean of `[p, weight]` parts. For preferences, where a strong signal may offset a weak one. */
export function weighted(parts: readonly (readonly [p: number, weight: number])[]): number {
  const flat: unknown[] = [];
  for (const part of parts) flat.push(part?.[0], part?.[1]);
  return compose(WEIGHTED, flat);
}

/** Whether `p` is less than `band` (0.15) from 0.5, which means that the model cannot tell. */
export function uncertain(p: number, band?: number): boolean {
  return compose(UNCERTAIN, [p], band) === 1;
}

/** Whether some check reaches `threshold` (0.7). For harm, where one serious check suffices and mild ones never sum. */
export function violation(checks: readonly number[], threshold?: number): boolean {
  if (!Array.isArray(checks)) throw new TypeError("violation: the checks must be an array of numbers");
  return compose(VIOLATION, [...checks], threshold) === 1;
}
