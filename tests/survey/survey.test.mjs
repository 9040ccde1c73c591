import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import {
  histogram,
  loadAny,
  loadHuncho,
  loadJournal,
  memoryJournal,
  parseJournal,
  parseLabels,
  proposePolicy,
  replay,
  wrapAnswers,
} from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";
import { answersOf, formsOf, linesOf, ROUTE, routed } from "../record/support.mjs";
import { seeded } from "../support/random.mjs";

const route = loadAny(ROUTE).huncho;

/** With a memory of few keys, so that some decisions do not follow on from the one before. */
async function decisions(text, count, seed, memory) {
  const random = seeded(seed);
  const script = Array.from({ length: count }, () => ({ answers: answersOf(random(), random()) }));
  const journal = memoryJournal();
  const huncho = loadHuncho(text, { model: scriptedModel(script).model, journal, memory });
  for (let turn = 0; turn < count; turn++) await huncho.decide("a ticket", { key: `T-${random.below(8)}` });
  return journal.read();
}

test("loadJournal gives the same records however the bytes are cut", async () => {
  const records = JSON.parse(JSON.stringify(await decisions(ROUTE, 30, 1)));
  const bytes = Buffer.from(`\ufeff${linesOf(records).replaceAll("\n", "\r\n")}`);
  for (const size of [1, 7, 500, 1e6]) {
    const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const progress = [];
    const frame = await loadJournal([Readable.from(pieces), new Blob([bytes])], {
      onProgress: (read) => progress.push(read),
    });
    assert.deepEqual([...frame], [...records, ...records]);
    assert.deepEqual([progress.length, progress.at(-1)], [pieces.length + 1, 2 * bytes.length]);
  }
});

test("loadJournal names the file and line of a bad record, and refuses text", async () => {
  const file = new File([linesOf(await routed([["a", 0.9]])), "nonsense\n"], "may.jsonl");
  await assert.rejects(loadJournal(file), /may\.jsonl, line 2/);
  await assert.rejects(loadJournal("may.jsonl"), /give a Blob/);
  await assert.rejects(loadJournal(Readable.from(["{}"])), /give bytes/);
});

test("parseLabels reads a file as it is saved, and names a bad line", () => {
  const labels = [true, "page", 2].map((truth, id) => ({ id: `d${id}`, t: "2027-01-02T09:00:00Z", truth }));
  assert.deepEqual(parseLabels(`\ufeff${linesOf(labels).replaceAll("\n", "\r\n\r\n")}`), labels);
  const skipped = [];
  assert.deepEqual(parseLabels(`${linesOf(labels)}{"id":"d`, { onSkip: ({ line }) => skipped.push(line) }), labels);
  assert.deepEqual(skipped, [4]);
  assert.throws(
    () => parseLabels(`${linesOf(labels)}{"id":"x","t":"soon"}\n`, { file: "l.jsonl" }),
    /l\.jsonl, line 4/,
  );
});

test("histogram puts a value on an edge in the bin above it", async () => {
  for (const records of formsOf(await routed([0, 0.29, 0.3, 0.7, 1].map((p) => ["a", p])))) {
    const { edges, counts } = histogram(records, route, { clause: "page", bins: 10 });
    assert.deepEqual([edges[3], counts], [0.3, [1, 0, 1, 1, 0, 0, 0, 1, 0, 1]]);
  }
});

test("histogram widens to the values, counts those that fail, and refuses a bad request", async () => {
  const records = await routed([0, 0.5, 1].map((p) => ["a", p]));
  const wide = route.when((a) => (a.urgent.p === 0.5 ? Number.NaN : a.urgent.p * 6 - 2), { enter: 3 }, "wide");
  assert.deepEqual(histogram(records, wide, { clause: 2, bins: 2 }), {
    edges: [-2, 1, 4],
    counts: [1, 1],
    unreadable: 1,
  });
  assert.throws(() => histogram(records, route, { clause: "billing" }), /no numeric clause/);
  assert.throws(() => histogram(records, route, { clause: "page", bins: 0 }), /bins/);
});

test("a timeline has the key's rows, each with the previous outcome that explains it", async () => {
  const records = await decisions(ROUTE, 400, 2, 5);
  const other = records.slice(0, 50).map((record) => ({ ...record, huncho: "other" }));
  const tuned = route.with({ page: { enter: 0.9, exit: 0.2 } });
  const { results, changed } = replay(parseJournal(linesOf([...other, ...records])), tuned);
  const indexes = [...results.changedIndexes()];
  assert.equal(indexes.length, changed);
  assert.deepEqual([results.ofRecord(3), results.timeline(3)], [undefined, []]);
  for (const index of indexes) {
    const rows = results.timeline(index);
    const { key } = results.ofRecord(index).record;
    assert.deepEqual(
      rows.map(({ record }) => record.id),
      records.filter((record) => record.key === key).map(({ id }) => id),
    );
    for (const { record, previous, outcome, via } of rows) {
      const explained = tuned.policy.explain(wrapAnswers(record.answers, tuned.questions), previous);
      assert.deepEqual([explained.outcome, explained.via], [outcome, via]);
    }
    const own = rows.findIndex((row) => row.index === index);
    assert.deepEqual(results.timeline(index, 2), rows.slice(Math.max(own - 2, 0), own + 3));
  }
});

test("proposePolicy finds the clauses that made a journal", async () => {
  const made = ROUTE.replace(`test: 'topic.is("billing", 0.7)'`, `select: 'topic.p("billing")', enter: 0.7`);
  const frame = parseJournal(linesOf(await decisions(made, 1500, 3)));
  const { policy } = loadAny(proposePolicy(frame));
  assert.deepEqual(policy.outline, loadAny(made).policy.outline);
  assert.equal(replay(frame, policy).changed, 0);
});

test("proposePolicy gives a file that replays, whatever the names and answers", () => {
  const score = { type: "score", score: 1, probabilities: { 0: 0, 1: 1, 2: 0 }, confidence: 1 };
  for (const id of ["__proto__", "two words", "a-b", "true", "é"]) {
    const records = ["a: b", "null", "__proto__"].map((outcome, at) => ({
      huncho: "x: #y",
      key: "k",
      outcome,
      answers: { [id]: { type: "noul", noul: at / 2 }, score, ...(at > 0 && answersOf(0.5)) },
    }));
    const frame = parseJournal(linesOf(records));
    assert.equal(replay(frame, loadAny(proposePolicy(frame)).policy).n, 3);
    assert.throws(() => proposePolicy(frame, "absent"), /no question that every record for "absent" answers/);
  }
});

test("proposePolicy refuses a journal with a bad answer", async () => {
  const lines = linesOf(
    await routed([
      ["a", 0.9],
      ["a", 0.25],
    ]),
  );
  assert.throws(() => proposePolicy(parseJournal(lines.replace('"noul":0.25', '"noul":"0.25"'))), /line 2/);
});
