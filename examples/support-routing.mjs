// Routes support messages. One huncho decides whether to page; when it does not, a branch picks the queue.
// The branch is speculative, so both sets of questions go to the model in one call.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createProvider, huncho, memoryJournal } from "huncho-wasm";

const read = (name) => readFileSync(new URL(`data/${name}`, import.meta.url), "utf8");
const { urgent, topic } = JSON.parse(read("questions.json"));
const messages = read("tickets.jsonl").trim().split("\n").map(JSON.parse);

// Gives the answers that the local classifier gave to these invented messages. To run it live, use `local()`.
const stored = new Map(messages.map(({ text, answers }) => [text, answers]));
let calls = 0;
const model = createProvider({
  name: "stored",
  evaluate({ state }) {
    calls++;
    const { urgent, topic } = stored.get(state);
    return { answers: { urgent, "queue.topic": topic } };
  },
})();

const journal = memoryJournal();

const queue = huncho("support.queue", { model, journal })
  .ask({ topic })
  .when((a) => a.topic.p("billing"), { enter: 0.7, exit: 0.3 }, "billing")
  .when((a) => a.topic.p("bug"), { enter: 0.7, exit: 0.3 }, "engineering")
  .else("triage");

const route = huncho("support.route", { model, journal })
  .shape((message) => message.text)
  .ask({ urgent })
  .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
  .else("queue")
  .branch({ queue }, { speculative: true });

const counts = {};
for (const [index, message] of messages.entries()) {
  const { outcome, path, via, child } = await route.decide(message, { key: message.key });
  counts[outcome] = (counts[outcome] ?? 0) + 1;
  const held = (child?.via ?? via) === "hold" ? " (held)" : "";
  if (index < 12)
    console.log(`${message.key}  ${`${path.join(" > ")}${held}`.padEnd(27)} ${message.text.slice(0, 60)}`);
}
console.log(`\n${messages.length} messages, ${calls} model calls:`, counts);

assert.equal(calls, messages.length);
assert.equal(journal.records.length, 2 * messages.length - counts.page);
