// The workload: an invented support desk with three questions and three clauses, and its journal.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { choice, huncho, noul } from "huncho-wasm";
import { seeded } from "../../tests/support/random.mjs";
import { scratchFolder } from "../../tests/support/scratch.mjs";
import * as plain from "./plain.mjs";
import { times } from "./times.mjs";

export const desk = {
  name: "support.route",
  questions: {
    urgent: noul("Must someone act now?"),
    leaving: noul("Will they leave?"),
    topic: choice("Which team?", ["billing", "bug", "other"]),
  },
  clauses: [
    { select: (a) => a.urgent.p, text: "urgent.p", enter: 0.8, exit: 0.6, outcome: "page" },
    { select: (a) => a.leaving.p, text: "leaving.p", enter: 0.9, exit: 0.9, outcome: "retain" },
    { select: (a) => a.topic.p("billing"), text: 'topic.p("billing")', enter: 0.5, exit: 0.4, outcome: "billing" },
  ],
  fallback: "triage",
};

const usage = { inputTokens: 120, outputTokens: 3 };
const fourDigits = (p) => Math.round(p * 1e4) / 1e4;

export function answersOf(random, round = fourDigits) {
  const [urgent, leaving, billing] = [0, 1, 2].map(() => round(random()));
  const probabilities = { billing, bug: round((1 - billing) * 0.7), other: round((1 - billing) * 0.3) };
  const topic = {
    type: "choice",
    choice: billing > 0.42 ? "billing" : "bug",
    probabilities,
    confidence: round(random()),
  };
  return { urgent: { type: "noul", noul: urgent }, leaving: { type: "noul", noul: leaving }, topic };
}

export const stateOf = (n) => ({
  n,
  subject: `Order ${n} failed`,
  body: "The card was charged twice and the page shows an error. ".repeat(4),
  customer: { plan: "team", seats: 12 },
});

const random = seeded(1);
const pool = Array.from({ length: 1024 }, () => answersOf(random));
export const model = {
  provider: "bench",
  id: "instant",
  evaluate: async ({ state }) => ({ answers: pool[state.n & 1023], usage, ms: 0, provider: "bench", model: "instant" }),
};

/** `form` is "select" for functions, or "text". */
export const withClauses = (start, form = "select") =>
  desk.clauses.reduce((built, clause) => built.when(clause[form], clause, clause.outcome), start).else(desk.fallback);

export const route = (options, form) => withClauses(huncho(desk.name, { model, ...options }).ask(desk.questions), form);

export const newPath = () => join(scratchFolder(), "lines.jsonl");

/** Like a UUID, but the same each time, so that a journal and its labels can be made apart. */
function idOf(index) {
  const random = seeded(index + 1);
  const hex = times(4, () =>
    random
      .below(2 ** 32)
      .toString(16)
      .padStart(8, "0"),
  ).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** The lines of `n` records on 10,000 keys and, if asked, of a label for each, in pieces. `line` writes one record. */
export function* linesOf(n, { line = (record) => JSON.stringify(record), round, labelled } = {}) {
  const [random, latest] = [seeded(2), new Map()];
  for (let start = 0; start < n; start += 10_000) {
    const records = Array.from({ length: Math.min(10_000, n - start) }, (_, offset) => {
      const [key, answers, id] = [`T-${random.below(10_000)}`, answersOf(random, round), idOf(start + offset)];
      const previous = latest.get(key);
      const { outcome, via } = plain.decide(desk, plain.wrap(answers, desk.questions), previous);
      latest.set(key, outcome);
      const hashes = { stateHash: id.replaceAll("-", "").repeat(2), questionsHash: "5e".repeat(32) };
      const origin = {
        t: new Date(1.8e12 + (start + offset) * 731).toISOString(),
        id,
        huncho: desk.name,
        key,
        provider: "jev",
        model: "jev-latest",
      };
      return {
        ...origin,
        ...hashes,
        answers,
        outcome,
        via,
        previous,
        path: [outcome],
        usage,
        ms: 80 + random.below(200),
      };
    });
    const label = ({ id, t, answers }) => `${JSON.stringify({ id, t, truth: random() < answers.urgent.noul })}\n`;
    yield {
      records: records.map((record) => `${line(record, random)}\n`).join(""),
      labels: labelled ? records.map(label).join("") : "",
    };
  }
}

/** Writes those lines to two files, and gives their paths. */
export function journalOf(n, options) {
  const [path, labels] = [newPath(), newPath()];
  for (const piece of linesOf(n, options)) {
    appendFileSync(path, piece.records);
    appendFileSync(labels, piece.labels);
  }
  return { path, labels };
}

export const grid = Array.from({ length: 20 }, (_, index) => (index + 1) / 20);
