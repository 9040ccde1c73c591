import { ConfigError } from "../errors.js";

const LONE_SURROGATE = /\p{Surrogate}/u;

function survivesJson(value: unknown): boolean {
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

/** JSON would turn NaN into `null` and a Map into `{}`, which both mean "unset". The core refuses what this gives. */
const markUnsupported = (_key: string, value: unknown): unknown =>
  survivesJson(value) ? value : [{ unsupported: typeof value === "string" ? "lone surrogate" : String(value) }];

/** `value` as the core reads it. This may run the user's getters, so call it before taking a handle. */
export function toJson(value: unknown): string {
  if (value === undefined) return "null";
  try {
    return JSON.stringify(value, markUnsupported);
  } catch (cause) {
    throw new ConfigError(`settings must be plain data: ${cause}`, { cause });
  }
}

/** `fields` as the core reads them. An `undefined` stays in, to be refused rather than dropped. */
export const fieldsToJson = (fields: unknown): string =>
  toJson(
    typeof fields === "object" && fields !== null && !Array.isArray(fields) && survivesJson(fields)
      ? Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value ?? null]))
      : fields,
  );

/** Whether `value` is plain data that equals `copy`, which came from JSON. Much faster than `toJson`. */
export function isCopiedBy(value: unknown, copy: unknown): boolean {
  if (typeof copy !== "object" || copy === null) return value === copy;
  if (Array.isArray(copy)) {
    return Array.isArray(value) && value.length === copy.length && copy.every((item, i) => value[i] === item);
  }
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return false;
  const [given, kept] = [value as Record<string, unknown>, copy as Record<string, unknown>];
  const keys = Object.keys(kept);
  let count = 0;
  for (const key in given) if (key !== keys[count++] || !isCopiedBy(given[key], kept[key])) return false;
  return count === keys.length;
}

/** The glue would trap on a name that is no string. */
export function named(what: string, name: unknown): string {
  if (typeof name !== "string") throw new ConfigError(`the name of a ${what} must be a string, not ${toJson(name)}`);
  return name;
}
