// Odd files, on which all the ways of reading them must agree.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { calibrate, fileLabels, loadJournal, parseJournal, parseLabels, replay, score } from "huncho-wasm";
import { asking, jsonLines, record } from "../support/desk.mjs";
import { scratchFolder } from "../support/scratch.mjs";

test("a label with a control character in a key is a bad line for every reader", async () => {
  const path = join(scratchFolder(), "labels.jsonl");
  const line = (key) => `{"id":"a","t":"2027-01-02","truth":true,"${key}":1}\n`;
  const scored = () => calibrate([record("k", 0.5, "wait", { id: "a" })], { question: "urgent", outcome });
  const outcome = fileLabels(path);
  writeFileSync(path, line("a\tb"));
  for (const read of [outcome.read, scored]) await assert.rejects(read, /bad line: control character/);
  writeFileSync(path, line("a\\tb"));
  assert.equal((await scored()).n, 1);
});

test("a score's probabilities may be a list, in a decision, a list of records and a frame", async () => {
  const route = asking()
    .ask({ anger: score("How upset?", ["calm", "cross", "furious"]) })
    .when((a) => a.anger.probabilities[2] ?? 0, { enter: 0.5 }, "soothe")
    .else("wait");
  const answersWith = (p) => ({ anger: { type: "score", score: 1, probabilities: [1 - p, 0, p], confidence: 1 } });
  assert.equal((await route.decide({ answers: answersWith(0.75) })).outcome, "soothe");
  const records = [0.75, 0.25, 1, 0].map((p) => record("k", 0, "wait", { answers: answersWith(p) }));
  for (const form of [records, parseJournal(jsonLines(records))]) {
    assert.deepEqual(replay(form, route).outcomes, { soothe: 2, wait: 2 });
    assert.equal(calibrate(form, { question: "anger", label: 2, outcome: () => true }).brier, 1.625 / 4);
  }
});

test("any view of bytes is read as its bytes", async () => {
  const line = { ...record("k", 0.5, "wait"), id: "a", t: "2027-01-02", truth: true };
  const view = new DataView(new TextEncoder().encode(`junk${jsonLines([line])}`).buffer, 4);
  async function* stream() {
    yield view;
  }
  for (const read of [parseJournal(view), await loadJournal(stream()), parseLabels(view)])
    assert.deepEqual([...read], [line]);
});
