import { ConfigError } from "../errors.js";
import { isObject, survivesJson } from "../values.js";

/** What JSON loses would pass for "unset". The core refuses what this gives. */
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
