import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { calibrate, fileLabels, memoryLabels, parseJournal } from "huncho-wasm";
import { jsonLines, record } from "../support/desk.mjs";
import { seeded } from "../support/random.mjs";
import { scratchFolder } from "../support/scratch.mjs";

const records = [
  record("k", 0.75, "wait", { id: "a" }),
  record("k", 0.25, "wait", { id: "b\ud800" }),
  record("k", 0.5, "wait"),
];

/** Calibrates with the records as a list and as a frame, and the labels as a list, in memory and in a file. */
function everyWay(labels) {
  const path = join(scratchFolder(), "labels.jsonl");
  writeFileSync(path, `\ufeff${jsonLines(labels).replaceAll("\n", "\r\n\r\n")}`);
  const stores = [labels, { read: async () => labels }, fileLabels(path)];
  return [records, parseJournal(jsonLines(records))].flatMap((form) =>
    stores.map(async (outcome) => calibrate(form, { question: "urgent", outcome })),
  );
}

test("the latest label of an id counts, the later on a tie, and a missing id joins nothing", async () => {
  const labels = [
    { id: "a", t: new Date("2027-01-01T12:00:00Z"), truth: true },
    { id: "a", t: "2027-01-01T13:00:00+02:00", truth: false },
    { id: "b\ud800", t: "2027-01-02", truth: true },
    { id: "b\ud800", t: "Sat, 02 Jan 2027 00:00:00 GMT", truth: false },
    { id: "b\ud801", t: "2028-01-01", truth: true },
    { t: "2027-01-01", truth: true },
  ];
  for (const { n, brier } of await Promise.all(everyWay(labels))) assert.deepEqual([n, brier], [2, 0.0625]);
});

test("a bad time or truth is an error that names the decision", async () => {
  for (const [label, message] of [
    [{ id: "unjoined", t: "soon", truth: true }, /"unjoined": t is not a time/],
    [{ id: "a", t: 2027, truth: true }, /"a": t is not a time/],
    [{ t: "soon", truth: true }, /no id: t is not a time/],
    [{ id: "a", t: "2027-01-01", truth: "yes" }, /"a": truth is "yes"/],
    [{ id: "a", t: "2027-01-01" }, /"a": truth is missing/],
  ]) {
    await Promise.all(everyWay([label]).map((result) => assert.rejects(result, { name: "AnswerError", message })));
  }
});

test("a callback is asked only about records that answer the question", () => {
  const mixed = [...records, { huncho: "other", key: "k", answers: {}, outcome: "x" }];
  for (const form of [mixed, parseJournal(jsonLines(mixed))]) {
    assert.equal(
      calibrate(form, {
        question: "urgent",
        outcome: ({ id, answers }) => (id ? answers.urgent.noul > 0.5 : undefined),
      }).auc,
      1,
    );
    assert.throws(() => calibrate(form, { question: "urgent", outcome: async () => true }), {
      name: "ConfigError",
      message: /a promise/,
    });
  }
});

test("a missing file has no labels, and bad buckets throw before a store is read", async () => {
  const outcome = fileLabels(join(scratchFolder(), "none.jsonl"));
  assert.equal((await calibrate(records, { question: "urgent", outcome })).n, 0);
  assert.throws(() => calibrate(records, { question: "urgent", outcome, buckets: "10" }), { name: "ConfigError" });
});

test("labels in memory are copied on the way in and out", async () => {
  const [store, label] = [memoryLabels(), { id: "a", t: "2027-01-01", truth: true }];
  store.write(label);
  label.truth = false;
  (await store.read())[0].truth = false;
  assert.equal(store.labels[0].truth, true);
});

test("a long file of labels in mixed layouts gives what the same list does", async () => {
  const random = seeded(1);
  const many = Array.from({ length: 200 }, (_, index) => record("k", random(), "wait", { id: `d-${index}` }));
  const labels = Array.from({ length: 2000 }, () => {
    const time = new Date(Date.UTC(2028, 1, 28) + random.pick([1, 1000, 3.6e6, 8.64e7, -3e10]) * random.below(70));
    const t = random() < 0.8 ? time.toISOString() : time.toUTCString();
    const members = Object.entries({
      id: random.pick(many).id,
      t,
      truth: random() < 0.5,
      ...(random() < 0.2 && { note: "é\n" }),
    });
    return Object.fromEntries(random() < 0.2 ? members.reverse() : members);
  });
  const path = join(scratchFolder(), "labels.jsonl");
  writeFileSync(path, jsonLines(labels));
  const [fromList, fromFile] = [labels, fileLabels(path)].map((outcome) =>
    calibrate(many, { question: "urgent", outcome }),
  );
  assert.deepEqual(await fromFile, fromList);
});
