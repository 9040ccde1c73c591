// Facts as they are typed into a field.
import { own } from "./format.js";

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/;

/** Inside a list or an object, a date is written as a journal has it. */
function withDatesTagged(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return this[key] instanceof Date ? { $date: value } : typeof value === "bigint" ? JSON.rawJSON(String(value)) : value;
}

/** Nothing, unless `text` has the form of a date. */
function dateIn(text: string): Date | undefined {
  const day = ISO_DATE.exec(text)?.[1];
  // `Date` takes 30 February for a day in March.
  return day ? new Date(new Date(day).toJSON()?.startsWith(day) ? text : Number.NaN) : undefined;
}

function revived(_: string, value: unknown, { source = "" } = {}): unknown {
  if (/^-?\d+$/.test(source) && !Number.isSafeInteger(value)) return BigInt(source);
  const tagged = own(Object(value), "$date");
  return (typeof tagged === "string" && Object.keys(Object(value)).length === 1 && dateIn(tagged)) || value;
}

/** JSON if it is that, a date if it looks like one, and otherwise the text itself. Nothing, if it is blank. */
function parseFact(text: string): unknown {
  if (text.trim() === "") return undefined;
  try {
    return JSON.parse(text, revived);
  } catch {
    return dateIn(text.trim()) ?? text;
  }
}

/** The text that reads back as the fact at `path`. */
export function factText(facts: unknown, path: readonly string[]): string {
  const fact = path.reduce((holder, step) => own(Object(holder), step), facts);
  if (fact instanceof Date) return fact.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  if (typeof fact === "bigint" || (typeof fact === "string" && parseFact(fact) === fact)) return String(fact);
  return JSON.stringify(fact, withDatesTagged) ?? "";
}

export function factsOf(fields: readonly (readonly [readonly string[], string])[]): object {
  const facts = Object.create(null);
  for (const [path, text] of fields) {
    const fact = parseFact(text);
    if (fact === undefined) continue;
    let holder = facts;
    for (const step of path.slice(0, -1)) {
      const inner = own(holder, step);
      holder[step] = Object.assign(Object.create(null), typeof inner === "object" ? inner : undefined);
      holder = holder[step];
    }
    holder[path.at(-1) as string] = fact;
  }
  return facts;
}
