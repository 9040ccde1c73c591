// Small guards for values that come from untyped callers.

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** True for a `Date` of another realm too. */
export const isDate = (value: unknown): value is Date =>
  value instanceof Date || Object.prototype.toString.call(value) === "[object Date]";

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

/** Anything else becomes NaN, which the core refuses: `null` must not pass as 0. */
export const numberOrNaN = (value: unknown): number => (typeof value === "number" ? value : Number.NaN);

/** Anything but a whole number that wasm can take becomes 0, which the core refuses where this is used. */
export const countOrZero = (value: unknown): number => (typeof value === "number" && value >>> 0 === value ? value : 0);

/** The generated glue takes it on trust that a text is a string, and corrupts memory if it is not. */
export const optionalText = (value: unknown): string | undefined => (value == null ? undefined : String(value));

/**
 * A copy for the core to read, in which what lies below `depth` is `{}`. The core must not meet a getter or a proxy:
 * an exception that unwinds wasm frames leaks their stack space and borrows for good.
 */
export function plainCopy<T>(value: T, depth: number): T {
  if (Object(value) !== value) return value;
  if (depth === 0 || typeof value === "function") return {} as T;
  const copy = (member: unknown): unknown => plainCopy(member, depth - 1);
  if (Symbol.iterator in (value as object)) return Array.from(value as Iterable<unknown>, copy) as T;
  return Object.fromEntries(Object.entries(value as object).map(([key, member]) => [key, copy(member)])) as T;
}

/** In a group, so that `split` keeps it. */
export const LONE_SURROGATE = /([\ud800-\udfff])/u;

/** Whether JSON keeps `value`, leaving aside what is in it. It turns NaN into `null`, and a Map into `{}`. */
export function survivesJson(value: unknown): boolean {
  switch (typeof value) {
    case "string":
      return !LONE_SURROGATE.test(value);
    case "number":
      return Number.isFinite(value);
    case "object":
      return !(value instanceof Map || value instanceof Set || value instanceof Promise);
    default:
      return value === undefined || typeof value === "boolean";
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What `value` is, for a message. */
export function described(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (isThenable(value)) return "a promise";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** The same text as a property key, which engines compare by address and look up without hashing. */
export const asKey = (name: string): string => Object.keys({ [name]: true })[0] as string;

/** As `Object.hasOwn`. In this spelling V8 drops the test for a key that came from `for…in`. */
// biome-ignore lint/suspicious/noPrototypeBuiltins: see above
export const isOwnKey = (holder: object, key: string): boolean => Object.prototype.hasOwnProperty.call(holder, key);

/** As `target[key] = value`, except that `__proto__` is a key like any other. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}
