// The inputs that each target starts from, gathered from the fixtures and the examples.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { root } from "../scripts/toolchain.mjs";

/** @param {string} folder @param {RegExp} pattern */
function texts(folder, pattern) {
  const names = readdirSync(join(root, folder), { recursive: true }).filter((name) => pattern.test(name));
  return names.map((name) => readFileSync(join(root, folder, name), "utf8"));
}

/** A value and all that it holds. @param {unknown} value @returns {any[]} */
const within = (value) => [value, ...(value && typeof value === "object" ? Object.values(value).flatMap(within) : [])];

const parts = texts("fixtures", /\.json$/).flatMap((text) => within(JSON.parse(text)));
/** @param {...string} keys */
const under = (...keys) => parts.flatMap((part) => keys.flatMap((key) => part?.[key] ?? []));

const cells = under("when").flatMap((when) => Object.values(when));
const dmnTexts = under("dmn").flatMap((xml) => [...xml.matchAll(/<text>(.*?)<\/text>/g)].map((match) => match[1]));
const temporals = ['date("2027-01-31")', 'date and time("2027-01-31T00:00:00+01:00") - x', 'duration("P1Y") * 2 ** x'];

// The journal target reads one file both as records and as labels, and replays it under the name "route".
const tickets = texts("examples", /\.jsonl$/).flatMap((text) => text.split("\n", 8).map((line) => JSON.parse(line)));
const journals = [tickets, ...parts.flatMap((part) => (part?.journal ? [part.journal] : []))].map((records) =>
  records
    .slice(0, 6)
    .map((record, at) => ({ id: `d${at}`, t: "2027", truth: true, outcome: "page", ...record, huncho: "route" }))
    .map((record) => `${JSON.stringify(record)}\n`)
    .join(""),
);

const settings = parts
  .filter((part) => part?.schema)
  .flatMap(({ schema, cases = [{}] }) => cases.map((one) => ({ schema, cases: [one] })));
const settingsFile = { policies: { agent: { model: "small" } } };

/** @type {Record<string, string[]>} */
export const seeds = {
  expression: [...under("select", "test", "expression"), ...cells, ...dmnTexts, ...temporals].map(String),
  journal: journals.flatMap((text) => [text, text.replaceAll("\n", "\r\n"), text.slice(0, 60) + text]),
  document: [
    ...under("source", "dmn").map(String),
    ...under("table", "policy").flatMap((file) => [JSON.stringify(file), stringify(file)]),
    ...[...settings, settingsFile].map((value) => JSON.stringify(value)),
    ...texts("examples", /\.(ya?ml|dmn)$/),
  ],
};
