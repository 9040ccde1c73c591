// Lists, frames and streams are three readers of one format. Odd journals must not tell them apart.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as h from "huncho-wasm";
import { jsonLines, pager, randomHuncho, randomRecords, record } from "../support/desk.mjs";
import { seeded } from "../support/random.mjs";
import { scratchFolder } from "../support/scratch.mjs";

const path = join(scratchFolder(), "journal.jsonl");
const counts = ({ results, changes, hunchos, skipped, ...rest }) => rest;

/** What `run` gives, or its error's name and the number of the record that it blames. */
async function ending(run) {
  try {
    return await run();
  } catch ({ name, message }) {
    const [, index, line] = /records\[(\d+)\]|line (\d+)/.exec(message) ?? [];
    return name === "PolicyError" ? name : `${name} at ${index ?? line - 1}`;
  }
}

async function replayedEachWay(text, built) {
  writeFileSync(path, text);
  const [list, frame] = [await h.readJournal(path), await h.openJournal(path)];
  const ways = [() => h.replay(list, built), () => h.replay(frame, built), () => h.replayJournal(path, built)];
  const [expected, ...others] = await Promise.all(ways.map((way) => ending(async () => counts(await way()))));
  assert.deepEqual(others, [expected, expected]);
  return { list, frame, expected };
}

test("a key that is a number is the text that JavaScript prints for it, in a shard too", async () => {
  const spellings =
    "7 7.0 70e-1 -7.50 -0 0.0 1e21 1e20 12345678901234567890 9007199254740993 1e-6 -1.50E-7 -1e999 2.5e300";
  for (const spelling of spellings.split(" ")) {
    const key = String(JSON.parse(spelling));
    const held = jsonLines([record("?", 0.7, "page")]).replace('"?"', spelling);
    const text = jsonLines([record(key, 0.9, "page")]) + held.repeat(3);
    assert.equal((await replayedEachWay(text, pager())).expected.changed, 0, spelling);
    assert.equal(h.parseJournal(text, { shard: { index: h.shardOf(key, 1000), count: 1000 } }).length, 4, spelling);
  }
});

test("a record with no key or outcome fails the replay of its own huncho, and no other", async () => {
  const sound = Array(5000).fill(record("a", 0.9, "page"));
  for (const field of ["key", "outcome"]) {
    for (const value of [undefined, null, {}]) {
      const broken = { ...sound[0], huncho: "other", [field]: value };
      const text = jsonLines([...sound, { ...sound[0], huncho: "other" }, broken, broken, ...sound]);
      assert.equal((await replayedEachWay(text, pager())).expected.n, 10_000);
      const { list, frame, expected } = await replayedEachWay(text, pager({}, "other"));
      assert.equal(expected, "SyntaxError at 5001");
      const uses = [() => h.replay(list, pager({}, "other")), () => h.proposePolicy(frame, "other")];
      for (const use of uses) assert.throws(use, new RegExp(`"${field}" is missing`));
    }
  }
});

test("a list in place of another huncho's answers does not hide those that follow it", async () => {
  for (const answers of [[], { urgent: [] }]) {
    const records = [
      { ...record("a", 0.9, "page"), huncho: "other", answers },
      ...Array(3).fill(record("a", 0.9, "page")),
    ];
    assert.equal((await replayedEachWay(jsonLines(records), pager())).expected.n, 3);
  }
});

const ODD = [undefined, null, true, 7, "7", 0.5, "", "é", "\ud800", "\ud801", "page", [], [0.5], {}, { bug: 0.5 }];

function spoil(object, random) {
  const name = random.pick(Object.keys(object).filter((key) => key !== "huncho")) ?? "extra";
  if (Object(object[name]) === object[name] && random() < 0.8) spoil(object[name], random);
  else object[name] = structuredClone(random.pick(ODD));
}

test("replay, sweep, histogram and calibrate agree on journals with odd values anywhere", async () => {
  const random = seeded(1);
  const endings = new Set();
  for (let round = 0; round < 200; round++) {
    const records = randomRecords(random, 30, 4);
    for (const one of records) if (random() < 0.2) one.key = random.pick(["\ud800", "\ud801", "é", 7, "7"]);
    for (const { answers } of records)
      if (random() < 0.3) answers.anger.probabilities = Object.values(answers.anger.probabilities);
    const labels = records.map(({ id }) => ({ id, t: "2027-01-01", truth: random() < 0.5 }));
    for (let left = random.below(5); left > 0; left--) spoil(random.pick(records), random);
    const built = randomHuncho(random);
    const { list, frame, expected } = await replayedEachWay(jsonLines(records), built);
    endings.add(typeof expected === "string" ? expected.split(" ")[0] : "results");
    const uses = [
      (form) => h.sweep(form, built, { outcome: "swept", enter: [0.3, 0.6], labels }),
      (form) => h.histogram(form, built, { clause: "swept" }),
      (form) => h.calibrate(form, { question: "urgent", outcome: labels }),
      (form) => h.calibrate(form, { question: "topic", label: "bug", outcome: () => true }),
      (form) => h.calibrate(form, { question: "anger", label: 0, outcome: () => true }),
    ];
    for (const use of uses) assert.deepEqual(await ending(() => use(frame)), await ending(() => use(list)), `${use}`);
  }
  assert.deepEqual([...endings].sort(), ["AnswerError", "SyntaxError", "results"]);
});
