import { ConfigError } from "../errors.js";
import { isObject } from "../values.js";

const LONE_SURROGATE = /\p{Surrogate}/u;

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
    isObject(fields) && survivesJson(fields)
      ? Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value ?? null]))
      : fields,
  );

/** The glue would trap on a name that is no string. */
export function named(what: string, name: unknown): string {
  if (typeof name !== "string") throw new ConfigError(`the name of a ${what} must be a string, not ${toJson(name)}`);
  return name;
}
