import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  loadPolicy,
  loadProtocol,
  loadRules,
  loadTable,
  mergeReplays,
  parseJournal,
  recorder,
  replay,
} from "huncho-wasm";
import { fileJournal, openJournal, replayJournal } from "huncho-wasm/node";
import { seeded } from "../support/random.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { FEES, linesOf, NET, ROUTE, RULES, routed } from "./support.mjs";

const [random, folder] = [seeded(3), scratchFolder()];
const saved = (name, content) => {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
};

const path = join(folder, "all.jsonl");
const journal = fileJournal(path);
const fees = recorder(loadTable(FEES), { journal });
const agents = ["a", "b", "c", "d", "e"].map((key) => recorder(loadRules(RULES).start(), { journal, key }));
for (let round = 0; round < 12; round++) {
  await routed(
    Array.from({ length: 40 }, () => [`é${random.below(9)}`, random()]),
    journal,
  );
  for (let step = 0; step < 40; step++) {
    await fees.evaluate({ box: { gross: random() * 4, tare: 0 }, tier: "é" }, { key: `k${random.below(9)}` });
    await random.pick(agents).step({ regime: "NOMINAL", metrics: { retries: random() * 9 }, now: round * 99 + step });
  }
}
const bytes = readFileSync(path);

async function* inPieces(whole, most) {
  for (let start = 0, end = 1; start < whole.length; start = end, end += 1 + random.below(most))
    yield whole.subarray(start, end);
}

const VERSIONS = {
  huncho: loadPolicy(ROUTE.replace("0.8", "0.9")),
  table: loadTable(FEES.replace("<= 1", "<= 2")),
  rules: loadRules(RULES.replace("60", "15")),
};

for (const [kind, policy] of Object.entries(VERSIONS)) {
  const frame = await openJournal(path);
  const { results, ...counts } = replay(frame, policy);
  const changed = [...results.changes()].map(({ record, outcome, via }) => ({ record, outcome, via }));

  test(`${kind}: a stream gives what a frame gives, however it is cut`, async () => {
    assert.ok(counts.n === 480 && changed.length > 10);
    const half = bytes.indexOf(10, bytes.length / 2);
    const sources = [
      path,
      saved("all.gz", gzipSync(bytes)),
      [saved("1.jsonl", `\ufeff${bytes.subarray(0, half)}`), saved("2.gz", gzipSync(bytes.subarray(half)))],
      inPieces(bytes, 300),
      inPieces(bytes, 5000),
      inPieces(gzipSync(bytes), 3000),
    ];
    for (const source of sources) {
      const { changes, hunchos, skipped, ...summary } = await replayJournal(source, policy, { changes: Infinity });
      assert.deepEqual(summary, counts);
      assert.deepEqual([hunchos, skipped], [frame.hunchos, []]);
      assert.deepEqual(
        changes.map(({ record, outcome, via }) => ({ record, outcome, via })),
        changed,
      );
    }
  });

  test(`${kind}: shards add up, and the first changes have their lines`, async () => {
    const parts = await Promise.all([1, 2].map((index) => replayJournal(path, policy, { shard: { index, count: 2 } })));
    assert.deepEqual(mergeReplays(parts), counts);
    const { changes } = await replayJournal(path, policy, { changes: 3 });
    const lines = String(bytes).split("\n");
    assert.deepEqual(
      changes.map(({ line }) => JSON.parse(lines[line - 1])),
      changed.slice(0, 3).map((it) => it.record),
    );
  });
}

test("shards add up to the findings of the whole, in any order and with more reasons than are listed", () => {
  const table = (key, facts) => ({ huncho: "fees", kind: "table", key, outcome: "fee=flat", facts });
  const box = (gross) => ({ "box.gross": gross, "box.tare": 0, tier: "basic" });
  const tables = Array.from({ length: 400 }, (_, at) =>
    random.pick([
      table(`k${at}`, box(random.pick([5, "heavy", null, true, { $missing: true }, { $number: "NaN" }]))),
      table(`k${at}`, { tier: "basic" }),
      { ...table(`k${at}`, {}), kind: `kind ${random.below(90)}` },
    ]),
  );
  const twins = loadProtocol(`name: net\n${NET.replace("name: reset", "name: trip")}`);
  const step = (key, errors, more) => ({
    huncho: "net",
    kind: "protocol",
    key,
    outcome: "",
    metrics: { errors },
    ...more,
  });
  const tripped = { start: { kind: "protocol", places: { closed: 0, tripped: 1 } } };
  const steps = ["a", "b", "c", "d"].map((key, at) => (at ? step(key, 1, { fresh: true }) : step(key, 0, tripped)));
  for (const [policy, records, neverFired] of [
    [VERSIONS.table, [...tables, table("once", box(0.5))], ["rule 1", "rule 2"]],
    [twins, steps, []],
    [twins, steps.slice(1), ["trip (2)"]],
  ]) {
    const { results, ...whole } = replay(records, policy);
    assert.deepEqual(whole.neverFired, neverFired);
    for (const count of [1, 2, 7]) {
      const shard = (index) => replay(parseJournal(linesOf(records), { shard: { index, count } }), policy);
      const parts = Array.from({ length: count }, (_, at) => shard(at + 1));
      assert.deepEqual(mergeReplays(parts), whole);
      assert.deepEqual(mergeReplays(parts.reverse()), whole);
    }
  }
  assert.equal(replay(tables, VERSIONS.table).notReplayableReasons.length, 50);
});

test("a stream of anything but bytes or text is refused", async () => {
  async function* records() {
    yield { huncho: "fees" };
  }
  await assert.rejects(replayJournal(records(), VERSIONS.table), { name: "ConfigError", message: /gave an object/ });
});

test("nothing to replay is an error", async () => {
  const other = loadPolicy(ROUTE.replace("support.route", "other"));
  await assert.rejects(
    replayJournal(path, other),
    /no record of "other"; it holds those of "support.route" \(480\), "fees"/,
  );
  await assert.rejects(replayJournal(saved("empty", ""), other), /no records at all/);
  await assert.rejects(replayJournal(join(folder, "gone"), other), /there is no journal at/);
  await assert.rejects(replayJournal(saved("cut.gz", gzipSync(bytes).subarray(0, 900)), other), /cannot be unpacked/);
});

test("a stream's own failure comes through", async () => {
  for (const start of [bytes, gzipSync(bytes).subarray(0, 900)]) {
    async function* failing() {
      yield start;
      throw new Error("connection reset");
    }
    await assert.rejects(replayJournal(failing(), VERSIONS.table), /connection reset/);
  }
});

test("a frame whose file was rewritten says so", async () => {
  const copy = saved("copy.jsonl", bytes);
  const frame = await openJournal(copy);
  writeFileSync(copy, bytes.subarray(bytes.indexOf(10) + 1));
  assert.throws(() => replay(frame, VERSIONS.table), /rewritten/);
});
