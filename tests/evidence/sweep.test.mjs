import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryLabels, mergeSweeps, parseJournal, replay, shardOf, sweep, sweepShard } from "huncho-wasm";
import { attempt, jsonLines, pager, randomHuncho, randomRecords, record } from "../support/desk.mjs";
import { seeded } from "../support/random.mjs";

const t = "2027-01-01T00:00:00Z";
const tenths = { from: 0, to: 1, step: 0.1 };

function byReplay(records, built, { enter, exit }, due) {
  const { results, n, outcomes, flaps } = replay(records, built.with({ swept: { enter, exit } }));
  const count = (chosen, wanted) =>
    results.filter((one) => (one.outcome === "swept") === chosen && due(one.record) === wanted).length;
  const [hits, falseAlarms, misses] = [count(true, true), count(true, false), count(false, true)];
  return {
    n,
    chosen: outcomes.swept ?? 0,
    flaps: flaps.replayed,
    precision: hits / (hits + falseAlarms),
    recall: hits / (hits + misses),
    f1: (2 * hits) / (2 * hits + falseAlarms + misses),
  };
}

test("each row is exactly a replay with its pair, whichever clause is swept and whatever else holds or fails", () => {
  const random = seeded(1);
  let failures = 0;
  for (let round = 0; round < 60; round++) {
    // The last rounds have more pairs than one set of lanes, and more records than a lane can count.
    const [n, step] = round < 57 ? [random.below(120), 0.2] : [600, 0.04];
    const [records, built] = [
      randomRecords(random, n, 1 + random.below(9)),
      randomHuncho(random, { failing: round < 57 }),
    ];
    const labels = ({ id }) => [true, false, undefined][id.slice(2) % 3];
    const options = { outcome: "swept", enter: { ...tenths, step }, exit: { ...tenths, step }, labels };
    const pairs = sweep([], built, options).rows;
    const expected = pairs.map((pair) => attempt(() => byReplay(records, built, pair, labels)));
    for (const form of [records, parseJournal(jsonLines(records))]) {
      const found = attempt(() =>
        sweep(form, built, options).rows.map(({ enter, exit, current, ...counts }) => counts),
      );
      if (typeof found === "string") assert(expected.includes(found) && ++failures, found);
      else assert.deepEqual(found, expected);
    }
  }
  assert(failures > 0 && failures < 60);
});

/** Records in which paging is due from `threshold` up, and their labels. */
function labelled(random, n, isDue) {
  const records = Array.from({ length: n }, (_, index) =>
    record(`T-${index >> 1}`, random(), "wait", { id: `d-${index}` }),
  );
  return [records, records.map(({ id, answers }) => ({ id, t, truth: isDue(answers.urgent.noul) }))];
}

test("shards merge into exactly the whole sweep, by way of JSON", () => {
  const random = seeded(2);
  const [records, labels] = labelled(random, 800, (p) => random() < p);
  const goal = { costs: { miss: 3, falseAlarm: 1 } };
  const options = { outcome: "page", enter: tenths, exit: tenths, labels, ...goal };
  const parts = [1, 2, 3].map((index) =>
    JSON.parse(
      JSON.stringify(
        sweepShard(
          records.filter(({ key }) => shardOf(key, 3) === index),
          pager(),
          options,
        ),
      ),
    ),
  );
  assert.deepEqual(mergeSweeps(parts, goal), sweep(parseJournal(jsonLines(records)), pager(), options));
  assert.throws(() => mergeSweeps([parts[0], sweepShard([], pager(), { ...options, enter: [1] })]), {
    name: "ConfigError",
    message: /different sweeps/,
  });
});

test("costs and constraints pick the recommended row, and leave rows and best as they are", () => {
  const random = seeded(3);
  const [records, labels] = labelled(random, 2000, (p) => random() < p);
  const run = (goal) => sweep(records, pager(), { outcome: "page", enter: tenths, labels, ...goal });
  const [plain, cautious, eager, sure] = [
    {},
    { costs: { falseAlarm: 9, miss: 1 } },
    { costs: { falseAlarm: 1, miss: 9 } },
    { constraints: { minRecall: 0.95 } },
  ].map(run);
  assert.deepEqual([cautious.recommended.enter, eager.recommended.enter, sure.recommended.enter], [0.9, 0.1, 0.2]);
  assert.deepEqual([eager.rows, eager.best, "recommended" in plain], [plain.rows, plain.best, false]);
  assert(plain.rows.includes(plain.best) && eager.cost.recommended < eager.cost.current);
  assert.equal(run({ constraints: { minRecall: 1, minPrecision: 1 } }).recommended, undefined);
  for (const goal of [
    { costs: { mis: 1 } },
    { constraints: { minRecall: 95 } },
    { constraints: { minRecall: Number.NaN } },
  ])
    assert.throws(() => run(goal), { name: "ConfigError" });
});

test("a real gain shows on held-out keys, and a gain from noise seldom does", () => {
  const random = seeded(4);
  const gainOf = (n, isDue, built) => {
    const [records, labels] = labelled(random, n, isDue);
    return sweep(records, built, { outcome: "page", enter: tenths, exit: tenths, labels }).certainty.gain;
  };
  assert(gainOf(400, (p) => p > 0.3, pager()).low > 0);
  // Near the best pair that there is for these records, so that any gain is chance.
  const tuned = pager().with({ page: { enter: 0.4, exit: 0.4 } });
  const gains = Array.from({ length: 60 }, () => gainOf(60, (p) => random() < p, tuned));
  const mean = (of) => gains.reduce((sum, gain) => sum + gain[of], 0) / gains.length;
  assert(mean("inSample") > 0.02 && mean("heldOut") < 0.005);
  assert(gains.filter(({ low }) => low > 0).length <= 4);
  assert.equal(
    gainOf(6, (p) => p > 0.3, pager()),
    undefined,
  );
});

test("the intervals hold the true recall about as often as they claim, even when a key's records are alike", () => {
  const random = seeded(5);
  const covered = Array.from({ length: 150 }, () => {
    const ps = Array.from({ length: 60 }, random);
    const records = Array.from({ length: 300 }, (_, index) => record(`T-${index % 60}`, ps[index % 60], "wait"));
    const { low, high } = sweep(records, pager(), { outcome: "page", enter: [], labels: () => true }).certainty.current
      .recall;
    return low <= 0.2 && high >= 0.2;
  });
  assert(covered.filter(Boolean).length >= 132);
});

test("only a store makes the result a promise, and a bad plan still throws at once", async () => {
  const labels = memoryLabels();
  labels.write({ id: "d", t, truth: "page" });
  const records = [record("a", 0.9, "page", { id: "d" })];
  assert.equal((await sweep(records, pager(), { outcome: "page", enter: [0.5], labels })).best.f1, 1);
  const many = Array.from({ length: 1500 }, (_, index) => index);
  for (const plan of [
    { enter: [Number.NaN] },
    { enter: "0.5" },
    { enter: many, exit: many },
    { enter: [1], outcome: "wait" },
  ]) {
    assert.throws(() => sweep(records, pager(), { outcome: "page", labels, ...plan }), { name: "ConfigError" });
  }
  const long = Array.from({ length: 250 }).reduce((built) => built.when(() => false, "never"), pager());
  assert.throws(() => sweep(records, long, { outcome: "page", enter: [1] }), { message: /more than 250 clauses/ });
});
