// From evidence to a threshold: decide, label, calibrate, sweep, ship.
// The tickets are invented and their truth is model-labelled. The answers are a real model's, stored in data/.
import { readFileSync } from "node:fs";
import { calibrate, huncho, memoryJournal, memoryLabels, replay, sweep } from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";

const data = (name) => readFileSync(new URL(`data/${name}`, import.meta.url), "utf8");
const tickets = data("tickets.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const [journal, labels] = [memoryJournal(), memoryLabels()];
const fixed = (number) => number.toFixed(2);

const route = huncho("support.route", { model: scriptedModel(tickets).model, journal })
  .ask(JSON.parse(data("questions.json")))
  .when("urgent.p", { enter: 0.8, exit: 0.6 }, "page")
  .else("wait");

// 1. Decide, and 2. label each decision once you learn what was right.
for (const { key, text, truth } of tickets) {
  const { id } = await route.decide(text, { key });
  await labels.write({ id, t: new Date().toISOString(), truth: truth.urgent });
}

// 3. Calibrate: does the probability rank well, and does it mean what it says?
const { auc, brier, baseBrier, ece } = await calibrate(journal.records, { question: "urgent", outcome: labels });
console.log(
  `AUC ${fixed(auc)}, Brier ${fixed(brier)} (${fixed(baseBrier)} without the model), calibration error ${fixed(ece)}`,
);

// 4. Sweep, with what each mistake costs.
const candidates = { from: 0.5, to: 0.99, step: 0.01 };
const costs = { falseAlarm: 1, miss: 2, flap: 0.1 };
const { rows, recommended, certainty } = await sweep(journal.records, route, {
  outcome: "page",
  enter: candidates,
  exit: candidates,
  labels,
  costs,
});
for (const [name, row] of Object.entries({ current: rows.find((row) => row.current), recommended })) {
  console.log(
    `${name}: enter ${row.enter}, exit ${row.exit}, precision ${fixed(row.precision)}, recall ${fixed(row.recall)}, ${row.flaps} flaps`,
  );
}
const { heldOut, low, high } = certainty.gain;
console.log(`Cost saved a decision, on held-out tickets: ${fixed(heldOut)} (95%: ${fixed(low)} to ${fixed(high)})`);

// 5. Ship only a gain that is unlikely to be noise.
const { changed } = replay(journal.records, route.with({ page: recommended }));
console.log(
  low > 0
    ? `Ship it: ${changed} past decisions would have moved.`
    : `It would move ${changed} decisions, but the gain may be noise: label more first.`,
);
