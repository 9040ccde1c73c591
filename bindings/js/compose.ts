import { numberOrNaN } from "./values.js";
import { wasm } from "./wasm/index.js";
import { numberSlots } from "./wasm/slots.js";

const optional = (value: unknown): number | undefined => (value === undefined ? undefined : numberOrNaN(value));

function send(values: readonly unknown[]): number {
  const slots = numberSlots(values.length);
  for (let i = 0; i < values.length; i++) slots[i] = numberOrNaN(values[i]);
  return values.length;
}

/** The least of `ps`: all must be likely. 0 when there is none. */
export function all(...ps: number[]): number {
  return wasm.all(send(ps));
}

/** The greatest of `ps`: one is enough. 0 when there is none. */
export function any(...ps: number[]): number {
  return wasm.any(send(ps));
}

/** The weighted mean of `[p, weight]` parts. For preferences, where a strong signal may offset a weak one. */
export function weighted(parts: readonly (readonly [p: number, weight: number])[]): number {
  const flat: unknown[] = [];
  for (const part of parts) flat.push(part?.[0], part?.[1]);
  return wasm.weighted(send(flat));
}

/** Whether `p` is less than `band` (0.15) from 0.5, which means that the model cannot tell. */
export function uncertain(p: number, band?: number): boolean {
  return wasm.uncertain(numberOrNaN(p), optional(band));
}

/** Whether some check reaches `threshold` (0.7). For harm, where one serious check suffices and mild ones never sum. */
export function violation(checks: readonly number[], threshold?: number): boolean {
  if (!Array.isArray(checks)) throw new TypeError("violation: the checks must be an array of numbers");
  return wasm.violation(send([...checks]), optional(threshold));
}
