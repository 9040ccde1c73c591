// The main job, with no account or key: decide a stream of support tickets, journal each decision, and replay the
// journal against a stricter threshold. The tickets are invented. The answers are a real model's, stored in data/.
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createProvider, fileJournal, huncho, openJournal, replay } from "huncho-wasm";

const data = (name) => readFileSync(new URL(`data/${name}`, import.meta.url), "utf8");
const tickets = data("tickets.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const answersByText = new Map(tickets.map(({ text, answers }) => [text, answers]));
const stored = createProvider({ name: "stored", evaluate: ({ state }) => ({ answers: answersByText.get(state) }) });

const path = join(mkdtempSync(join(tmpdir(), "huncho-")), "decisions.jsonl");
const route = huncho("support.route", { model: stored(), journal: fileJournal(path, { includeState: true }) })
  .ask(JSON.parse(data("questions.json")))
  .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
  .when((a) => a.topic.is("billing", 0.7), "billing")
  .else("triage");

let held = 0;
for (const { key, text } of tickets) {
  const { via } = await route.decide(text, { key });
  if (via === "hold") held++;
}
console.log(
  `Decided ${tickets.length} messages. In ${held}, a ticket stayed paged while its urgency dipped below 0.8.`,
);
console.log(`Journal: ${path}\n`);

const { n, changed, transitions, results } = replay(await openJournal(path), route.with({ page: { enter: 0.95 } }));
console.log(`If paging needed 0.95 instead of 0.8, ${changed} of ${n} decisions would move:`);
for (const [was, row] of Object.entries(transitions)) {
  for (const [now, count] of Object.entries(row))
    if (now !== was) console.log(`${String(count).padStart(5)}  ${was} → ${now}`);
}

console.log("\nThe first of them:");
for (const { record, outcome } of [...results.changes()].slice(0, 5)) {
  console.log(
    `  ${record.key}  urgent ${record.answers.urgent.noul.toFixed(2)}  ${record.outcome} → ${outcome}  "${record.state}"`,
  );
}
