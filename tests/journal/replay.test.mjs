import assert from "node:assert/strict";
import { test } from "node:test";
import { huncho, mergeReplays, parseJournal, replay, sha256, shardOf, wrapAnswers } from "huncho-wasm";
import {
  asking,
  attempt,
  echo,
  jsonLines,
  pager,
  questions,
  randomHuncho,
  randomRecords,
  record,
} from "../support/desk.mjs";
import { seeded } from "../support/random.mjs";

/** Replay as the manual defines it, a record at a time. */
function plainReplay(records, built) {
  const latest = new Map();
  return records
    .filter((one) => one.huncho === built.name)
    .map((one) => {
      const last = latest.get(one.key);
      const follows = last && !(one.previousFrom && one.previous !== last.recorded);
      const { outcome, via } = built.policy.explain(
        wrapAnswers(one.answers, built.questions),
        follows ? last.replayed : one.previous,
      );
      latest.set(one.key, { recorded: one.outcome, replayed: outcome });
      return { record: one, outcome, via, changed: outcome !== one.outcome };
    });
}

const bothForms = (records) => [records, parseJournal(jsonLines(records))];

test("lists and frames give what deciding a record at a time does, errors included", () => {
  const random = seeded(1);
  const endings = new Set();
  for (let round = 0; round < 120; round++) {
    const records = randomRecords(random, random.below(150));
    if (random() < 0.1 && records.length > 0) random.pick(records).answers.topic.choice = "sales";
    const built = randomHuncho(random, { failing: true });
    const expected = attempt(() => plainReplay(records, built));
    endings.add(typeof expected === "string" ? expected : "results");
    for (const form of bothForms(records))
      assert.deepEqual(
        attempt(() => Array.from(replay(form, built).results, (row) => ({ ...row }))),
        expected,
      );
  }
  assert.deepEqual([...endings].sort(), ["AnswerError", "PolicyError", "TypeError", "results"]);
});

test("a frame of many batches gives the same each time it is replayed, whatever came before", () => {
  const random = seeded(2);
  const [records, frame] = bothForms(randomRecords(random, 5000, 300));
  const reordered = huncho("route", { model: echo }).ask({
    anger: questions.anger,
    topic: questions.topic,
    urgent: questions.urgent,
  });
  const alike = [reordered, reordered.ask(questions)].map((start) =>
    start.when("urgent.p", { enter: 0.5 }, "swept").else("wait"),
  );
  for (const start of [randomHuncho(random), ...alike]) {
    for (const enter of [0.9, 0.95, 1, 1.5]) {
      const built = start.with({ swept: { enter, exit: 0.2 } });
      const brief = (rows) => Array.from(rows, ({ outcome, via }) => `${outcome} ${via}`).join();
      assert.equal(brief(replay(frame, built).results), brief(replay(records, built).results));
    }
  }
});

test("the shards of a journal add up to the whole", () => {
  const random = seeded(3);
  const [records, built] = [randomRecords(random, 600, 40), randomHuncho(random)];
  const { results, ...whole } = replay(records, built);
  const frames = [1, 2, 3].map((index) => parseJournal(jsonLines(records), { shard: { index, count: 3 } }));
  assert.deepEqual(
    frames.map((frame) => [...frame]),
    [1, 2, 3].map((index) => records.filter(({ key }) => shardOf(key, 3) === index)),
  );
  assert(frames.every(({ length }) => length > 0));
  assert.deepEqual(mergeReplays(frames.map((frame) => replay(frame, built))), whole);
  assert.throws(() => parseJournal("", { shard: { index: 0, count: 3 } }), { name: "ConfigError" });
});

test("a list's results hold the very records, and a frame's are built on demand", () => {
  const [records, frame] = bothForms([record("a", 0.9, "page"), record(7, 0.9, "wait"), record("7", 0.7, "wait")]);
  assert.equal(replay(records, pager()).results[0].record, records[0]);
  const { results } = replay(frame, pager());
  assert.deepEqual([results.length, results.at(-1).via, results.at(3)], [3, "hold", undefined]);
  assert.deepEqual(
    Array.from(results.changes(), (row) => row.record),
    records.slice(1),
  );
});

test("a selector may call back in, grow memory, spread its answers or cache by them", () => {
  const seen = new WeakMap();
  let size = 1;
  for (const form of bothForms([record("a", 0.9, "page"), record("b", 0.1, "wait")])) {
    const select = (a) => {
      sha256("x".repeat(size++ << 23));
      assert.equal(replay(form, pager()).changed, 0);
      return seen.get(a) ?? seen.set(a, { ...a.urgent }.p).get(a);
    };
    assert.equal(replay(form, asking().when(select, { enter: 0.5 }, "page").else("wait")).changed, 0);
  }
});

test("a selector's results are not kept from one replay to the next", () => {
  let bonus = 0;
  const built = asking()
    .when((a) => a.urgent.p + bonus, { enter: 0.8 }, "page")
    .else("wait");
  const frame = parseJournal(jsonLines([record("a", 0.5, "wait")]));
  const changed = [0, 0, 0, 1].map((next) => {
    bonus = next;
    return replay(frame, built).changed;
  });
  assert.deepEqual(changed, [0, 0, 0, 1]);
});

test("an error says which record is at fault, and the package goes on working", () => {
  const [records, frame] = bothForms([record("a", 0.9, "page"), record("a", 1.5, "page")]);
  assert.throws(() => replay(records, pager()), { name: "AnswerError", message: /noul is 1.5.*records\[1\]/ });
  assert.throws(() => replay(frame, pager()), { name: "AnswerError", message: /noul is 1.5 \(line 2/ });
  assert.throws(() => replay([null], pager()), { message: /records\[0\]/ });
  assert.throws(() => replay(Promise.resolve([]), pager()), { name: "ConfigError", message: /a promise/ });
  assert.equal(replay(records.slice(0, 1), pager()).n, 1);
});

test("outcomes with names that objects inherit are counted like any other", () => {
  for (const form of bothForms([record("__proto__", 1, "constructor")])) {
    assert.equal(
      JSON.stringify(replay(form, asking().else("__proto__")).transitions),
      '{"constructor":{"__proto__":1}}',
    );
  }
});
