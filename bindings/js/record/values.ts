// Writes facts and metrics as JSON that loses nothing. The core's `Recording` defines the tags.
import { isDate, isObject, numberOrNaN, setOwn } from "../values.js";
import { instantOf } from "../wasm/index.js";

/** JSON readers stop at 128 levels. */
const MAX_DEPTH = 100;
const MISSING = { $missing: true };

function tagOf(object: object): string | undefined {
  const keys = Object.keys(object);
  return keys.length === 1 && keys[0]?.startsWith("$") ? keys[0] : undefined;
}

function encodedDate(date: Date): unknown {
  const year = date.getUTCFullYear();
  return { $date: Number.isNaN(year) ? null : year >= 1 && year < 9999 ? date.toISOString() : date.getTime() };
}

/** `new Date` would read text in the machine's time zone, and guess at what is not ISO 8601. */
const decodedDate = (json: unknown): Date => new Date(typeof json === "string" ? instantOf(json) : numberOrNaN(json));

/** DMN reads an object that is tagged as a record's dates are as a date. */
function isTaggedDate(value: unknown): boolean {
  return (
    isObject(value) &&
    tagOf(value) === "$date" &&
    typeof value.$date === "string" &&
    !Number.isNaN(instantOf(value.$date))
  );
}

/** A copy as plain JSON. `viaToJson` is for DMN, which reads an object as JSON gives it. */
export function encoded(value: unknown, viaToJson = false, depth = 0): unknown {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value === "number" || typeof value === "bigint") return { $number: String(value) };
  if (typeof value !== "object") return { ...MISSING };
  if (isDate(value)) return encodedDate(value);
  if (depth === MAX_DEPTH)
    throw new TypeError(`a fact is circular or nested more than ${MAX_DEPTH} deep; keep only the paths that you need`);
  const { toJSON } = value as { toJSON?: unknown };
  if (viaToJson && typeof toJSON === "function") return encoded(toJSON.call(value), true, depth + 1);
  if (Array.isArray(value)) return Array.from(value, (item) => encoded(item ?? null, viaToJson, depth + 1));
  const copy: Record<string, unknown> = {};
  for (const [key, member] of Object.entries(value))
    if (member !== undefined && typeof member !== "function") setOwn(copy, key, encoded(member, viaToJson, depth + 1));
  return tagOf(copy) && !(viaToJson && isTaggedDate(copy)) ? { $object: copy } : copy;
}

/** As `encoded`, for a fact that the policy does not look inside. What is inside is then not its to keep. */
export function encodedOpaquely(given: unknown, viaToJson = false): unknown {
  const toJSON = viaToJson && !isDate(given) && (given as { toJSON?: unknown } | null | undefined)?.toJSON;
  const value: unknown = typeof toJSON === "function" ? toJSON.call(given) : given;
  if (viaToJson && isTaggedDate(value)) return encoded(value, true);
  const isData = typeof value === "function" || (typeof value === "object" && value !== null && !isDate(value));
  return isData ? { $opaque: Array.isArray(value) ? "list" : "object" } : encoded(value);
}

export const isOpaque = (json: unknown): boolean => isObject(json) && tagOf(json) === "$opaque";

/** The reverse of `encoded`. */
export function decoded(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(decoded);
  if (!isObject(json)) return json;
  const tag = tagOf(json);
  if (tag === "$opaque") return json.$opaque === "list" ? [] : {};
  if (tag === "$missing") return undefined;
  if (tag === "$date") return decodedDate(json.$date);
  if (tag === "$number") return /^-?\d+$/.test(String(json.$number)) ? BigInt(`${json.$number}`) : Number(json.$number);
  const members = Object.entries(tag === "$object" ? (json.$object as object) : json);
  return Object.fromEntries(members.map(([key, member]) => [key, decoded(member)]));
}

/** A path as a key of a record's `facts`. */
export const keyOfPath = (path: readonly string[]): string =>
  path.map((step) => step.replace(/[\\.]/g, "\\$&")).join(".");

export const pathOfKey = (key: string): string[] =>
  (key.match(/(?:\\.|[^\\.])+/gs) ?? [key]).map((step) => step.replace(/\\(.)/gs, "$1"));
