// A small and a large file of each kind, which the Rust, Node, command and browser benchmarks share. All are invented.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../tests/support/scratch.mjs";
import { desk, linesOf } from "./desk.mjs";
import { times } from "./times.mjs";

const list = (n, make) => times(n, (i) => `  - ${make(i)}\n`).join("");
const band = (i) => `[${i >> 1}..${(i >> 1) + 1})`;
const tier = (i) => `"${i % 2 ? "team" : "free"}"`;
const entry = (tag, text) => `<${tag}><text>${text}</text></${tag}>`;
const joined = (n, part) => Array.from(linesOf(n, { labelled: true }), (piece) => piece[part]).join("");

/** The desk's policy. Past its own three clauses, more stand before them that seldom win. */
const policy = (n) => `name: ${desk.name}
questions: ${JSON.stringify(desk.questions)}
clauses:
${list(n - 3, (i) => `{ select: "urgent.p * leaving.p", enter: ${(1 - i / 1e5).toFixed(5)}, outcome: rare-${i} }`)}\
${desk.clauses.map(({ text, enter, exit, outcome }) => `  - { select: '${text}', enter: ${enter}, exit: ${exit}, outcome: ${outcome} }\n`).join("")}\
  - { type: else, outcome: ${desk.fallback} }
`;

const table = (n) => `id: plans
version: "1"
hit_policy: UNIQUE
inputs:
  - { name: each, expression: order.total / order.seats, type: number }
  - { name: tier, expression: tier, type: string }
outputs: [{ name: plan, type: string }]
default: { plan: none }
rules:
${list(n, (i) => `{ when: { each: "${band(i)}", tier: '${tier(i)}' }, then: { plan: plan-${i} } }`)}`;

const dmn = (n) => `<definitions><decision name="plan"><decisionTable>
<input>${entry("inputExpression", "order.total / order.seats")}</input><input>${entry("inputExpression", "tier")}</input><output/>
${times(n, (i) => `<rule>${entry("inputEntry", band(i))}${entry("inputEntry", tier(i))}${entry("outputEntry", `"plan-${i}"`)}</rule>\n`).join("")}\
</decisionTable></decision></definitions>`;

const rules = (n) => `name: agent
rules:
${list(n, (i) => `{ name: r${i}, regime: [NOMINAL], condition: { metric: m${i % 4}, op: ">", threshold: ${0.5 + i / 100} }, action: { knob: k${i}, scope: tools, value: 1, ttl_s: 9 } }`)}`;

const net = (n) => `protocol_net:
  places: [${times(n, (i) => `p${i}`)}]
  initial: { p0: 1 }
  place_regime: { p0: NOMINAL }
  transitions:
${list(n, (i) => `{ name: t${i}, inputs: [{ place: p${i} }], outputs: [{ place: p${(i + 1) % n} }], guard: m0 > 0.5 }`)}`;

const fields = { model: { kind: "model" }, workers: { kind: "int", min: 1, max: 32, default: 6 } };
const settings = (n) =>
  JSON.stringify({ targets: Object.fromEntries(times(n, (i) => [`t${i}`, { ...(i && { parent: "t0" }), fields }])) });

/** What tables and rules are given. The first two rules of each hold. */
export const facts = { order: { total: 7.5, seats: 12 }, tier: "team" };
export const metrics = { m0: 0.53, m1: 0.53, m2: 0.1, m3: 0.1 };

/** By kind: the small size, the large one, and what makes the text. */
export const INPUTS = {
  policy: [3, 1500, policy],
  table: [4, 5000, table],
  dmn: [4, 5000, dmn],
  rules: [5, 1000, rules],
  net: [4, 2000, net],
  settings: [5, 1000, settings],
  journal: [100, 50_000, (n) => joined(n, "records")],
  labels: [100, 50_000, (n) => joined(n, "labels")],
  cases: [
    2,
    2000,
    (n) => list(n, (i) => `{ name: case ${i}, input: ${JSON.stringify(facts)}, expect: { plan: plan-1 } }`),
  ],
  selector: [2, 500, (n) => times(n, (i) => `urgent.p * ${i + 1}`).join(" + ")],
};

const texts = new Map();

export function textOf(kind, size) {
  const name = `${kind}-${size}`;
  if (!texts.has(name)) texts.set(name, INPUTS[kind][2](size));
  return texts.get(name);
}

/** Writes an input to a file of its own, and gives the path. */
export function fileOf(kind, size) {
  const path = join(scratchFolder(), kind);
  writeFileSync(path, textOf(kind, size));
  return path;
}

/** Writes each input as `KIND/SIZE`, and the facts and metrics, and gives the folder. */
export function writeInputs() {
  const folder = scratchFolder();
  for (const [kind, [small, large]] of Object.entries(INPUTS)) {
    mkdirSync(join(folder, kind));
    for (const size of [small, large]) writeFileSync(join(folder, kind, String(size)), textOf(kind, size));
  }
  writeFileSync(join(folder, "given.json"), JSON.stringify({ facts, metrics }));
  return folder;
}
