// Makes the examples' journals with the built package. The route's answers are the local classifier's own, to invented
// messages whose truth is model-labelled. The times, the claims and the metrics are invented.
import { readFileSync } from "node:fs";
import { createProvider, loadAny, loadHuncho, memoryJournal, recorder } from "huncho-wasm";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const linesOf = (objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join("");
const START = Date.UTC(2026, 10, 1, 8);

/** The same on every build, and spread over time. */
const dated = ({ records }, seconds) =>
  records.map((record, at) => ({
    ...record,
    t: new Date(START + at * seconds * 1000).toISOString(),
    id: `d-${at + 1}`,
    ...("ms" in record && { ms: 0 }),
    ...("run" in record && { run: "run-1" }),
  }));

/** Evenly spread over [0, 1), in no order that shows. */
const scattered = (turn, prime) => (turn * Math.sqrt(prime)) % 1;

async function route() {
  const messages = read("../../examples/data/tickets.jsonl").trim().split("\n").map(JSON.parse);
  const stored = new Map(messages.map(({ text, answers }) => [text, answers]));
  const model = createProvider({ name: "stored", evaluate: ({ state }) => ({ answers: stored.get(state) }) })();
  const journal = memoryJournal({ includeState: true });
  const huncho = loadHuncho(read("route.yaml"), { model, journal });
  for (const { key, text } of messages) await huncho.decide(text, { key });

  const records = dated(journal, 8220);
  const queues = { billing: "billing", bug: "engineering", other: "triage" };
  const labels = messages.map(({ truth }, at) => ({
    id: records[at].id,
    t: records[at].t,
    truth: truth.urgent ? "page" : queues[truth.topic],
  }));
  return { "route.jsonl": linesOf(records), "route.labels.jsonl": linesOf(labels) };
}

/** Recorded with a shorter cooling-off period than the file has. */
async function refunds() {
  const journal = memoryJournal();
  const earlier = read("refunds.dmn.yaml").replace('"<= 30"', '"<= 14"').replace('"> 45"', '"> 20"');
  const table = recorder(loadAny(earlier).policy, { journal });
  const reasons = ["damaged", "changed mind", "wrong item", "changed mind", "late"];
  for (let turn = 1; turn <= 400; turn++) {
    const total = 20 + Math.round(scattered(turn, 2) * 180);
    const claim = { reason: reasons[turn % 5], amount: Math.ceil(total * scattered(turn, 3) * 1.08) };
    await table.evaluate(
      { claim, order: { total, days: Math.round(scattered(turn, 7) ** 2 * 110) } },
      { key: `C-${turn}` },
    );
  }
  return { "refunds.jsonl": linesOf(dated(journal, 6300)) };
}

/** Recorded with a breaker that trips later than the file's. */
async function agent() {
  const journal = memoryJournal();
  const earlier = read("agent.yaml").replace("error_rate > 0.35", "error_rate > 0.55");
  const { policy } = loadAny(earlier, { supervisor: { defaultActions: false } });
  const run = recorder(policy.start(), { journal, key: "search-tool" });
  const outage = (turn, middle, width, height) => height * Math.exp(-(((turn - middle) / width) ** 2));
  for (let turn = 0; turn < 120; turn++) {
    const rate =
      0.04 * scattered(turn, 2) + outage(turn, 22, 6, 0.44) + outage(turn, 62, 10, 0.8) + outage(turn, 102, 5, 0.2);
    const metrics = { error_rate: Number(rate.toFixed(3)), retries: Math.round(rate * 30 + scattered(turn, 3) * 4) };
    await run.step({ metrics, now: turn * 30 });
  }
  return { "agent.jsonl": linesOf(dated(journal, 30)) };
}

/** The text of each example file, by its name. */
export async function exampleFiles() {
  const policies = ["route.yaml", "refunds.dmn.yaml", "agent.yaml"].map((name) => [name, read(name)]);
  return { ...Object.fromEntries(policies), ...(await route()), ...(await refunds()), ...(await agent()) };
}
