// Replies are other people's JSON: nothing in them is trusted to be there, or to have the right type.

export type JsonObject = Record<string, unknown>;

export const isFiniteNumber = (value: unknown): value is number => Number.isFinite(value);

/** What lies at `path` within `value`, by own keys only. */
export function at(value: unknown, ...path: (string | number)[]): unknown {
  let found = value;
  for (const key of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, key)) return undefined;
    found = (found as JsonObject)[key];
  }
  return found;
}

export const tokenCount = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);

export const textOf = (content: unknown): string => (typeof content === "string" ? content : JSON.stringify(content));

/** Keeps a key named `__proto__`, which assignment would lose. */
export const mapValues = <T, U>(source: Readonly<Record<string, T>>, map: (value: T, key: string) => U) =>
  Object.fromEntries(Object.entries(source).map(([key, value]) => [key, map(value, key)]));
