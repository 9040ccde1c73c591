// Small guards for values that come from untyped callers.

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

/** Anything else becomes NaN, which the core refuses: `null` must not pass as 0. */
export const numberOrNaN = (value: unknown): number => (typeof value === "number" ? value : Number.NaN);

/** Anything but a whole number that wasm can take becomes 0, which the core refuses where this is used. */
export const countOrZero = (value: unknown): number => (typeof value === "number" && value >>> 0 === value ? value : 0);

/** What `value` is, for a message. */
export function described(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (isThenable(value)) return "a promise";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** As `target[key] = value`, except that `__proto__` is a key like any other. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}
