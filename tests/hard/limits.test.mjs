// The limits in docs/limits.md that have no test beside their own part.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as h from "huncho-wasm";
import { jsonLines, pager, record } from "../support/desk.mjs";
import { oneColumn } from "../tables/support.mjs";

const records = [record("a", 0.9, "page")];
const upTo = (length) => Array.from({ length }, (_, at) => at);
const nested = (depth) => upTo(depth).reduce((inner) => [inner], 1);
const dmn = (inner) => `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">${inner}</definitions>`;
const literal = (text) =>
  h.loadDmn(dmn(`<decision name="d"><literalExpression><text>${text}</text></literalExpression></decision>`));

const LIMITS = {
  "torn fragments in a line": [64, (n) => h.parseJournal(`${'{"a":1'.repeat(n)}${jsonLines(records)}`), /bad line/],
  "values in a range": [
    1000,
    (n) => h.sweep(records, pager(), { outcome: "page", enter: { from: 1, to: n, step: 1 } }),
    /more than 1000 candidates/,
  ],
  buckets: [1000, (buckets) => h.calibrate(records, { question: "urgent", outcome: [], buckets }), /1 to 1000/],
  bins: [10_000, (bins) => h.histogram(records, pager(), { clause: "page", bins }), /1 to 10000/],
  "nesting in a selector": [64, (n) => pager().when(`${"(".repeat(n)}urgent.yes${")".repeat(n)}`, "x"), /more than 64/],
  "digits before the point": [
    6145,
    (n) => h.loadTable(oneColumn("x * 10", ["-"])).evaluate({ x: 10n ** BigInt(n - 2) }),
    /out of range/,
  ],
  "a joined string": [16 << 20, (n) => literal('x + "a"').evaluate("d", { x: "a".repeat(n - 1) }), /too large/],
  "inputs of a DMN table": [
    1000,
    (n) => {
      const inputs = "<input><inputExpression><text>x</text></inputExpression></input>".repeat(n);
      return h.loadDmn(dmn(`<decision name="d"><decisionTable>${inputs}<output/></decisionTable></decision>`));
    },
    /more than 1000 inputs/,
  ],
  "nesting in a DMN result": [
    256,
    (n) => {
      const need = (at) => `<informationRequirement><requiredDecision href="#d${at}"/></informationRequirement>`;
      const decision = (at) =>
        `<decision id="d${at}" name="d${at}">${at ? need(at - 1) : ""}<literalExpression><text>${at ? `[d${at - 1}]` : 1}</text></literalExpression></decision>`;
      return h.loadDmn(dmn(upTo(n).map(decision).join(""))).evaluate(`d${n - 1}`, {});
    },
    /too large/,
  ],
  "actions of a rule": [
    32,
    (n) => {
      const actions = Array(n).fill({ knob: "k", scope: "s", value: 1, ttl_s: 1 });
      const condition = { metric: "x", op: ">", threshold: 0 };
      return h.loadRules(JSON.stringify({ rules: [{ name: "r", regime: ["NOMINAL"], condition, actions }] }));
    },
    /1 to 32 items/,
  ],
  "nesting in a kept fact": [
    100,
    (n) => h.recorder(literal("1 + x"), { journal: h.memoryJournal() }).evaluate("d", { x: nested(n) }),
    /more than 100 deep/,
  ],
};

for (const [what, [most, run, refusal]] of Object.entries(LIMITS)) {
  test(`${what}: ${most} and no more`, async () => {
    await run(most);
    await assert.rejects(async () => run(most + 1), refusal);
  });
}

test("a file of over 64 MiB is refused by each loader", () => {
  const text = " ".repeat((64 << 20) + 1);
  for (const load of [h.loadPolicy, h.loadTable, h.loadDmn, h.loadRules, h.loadProtocol, h.loadSupervisor])
    assert.throws(() => load(text), /longer than 64 MiB/, load.name);
});

test("a key may have 1000 characters, and not many more", () => {
  const load = (length) => h.loadRules(`${"k".repeat(length)}: 1\nrules: []`);
  load(1000);
  assert.throws(() => load(1100), /invalid YAML/);
});

test("a sweep of over a million pairs is refused", () => {
  const plan = { outcome: "page", enter: upTo(1001), exit: upTo(1000).map((at) => -at) };
  assert.throws(() => h.sweep(records, pager(), plan), /more than 1000000 pairs/);
});

test("a number too small to hold is 0, and in DMN one too large is null", () => {
  assert.deepEqual(
    ["1e-6176 = 0", "1e-6176 / 10 = 0", "1e6144 * 10"].map((text) => literal(text).evaluate("d", {})),
    [false, true, null],
  );
});

test("check and diff list 200 of a kind, and say that there are more", () => {
  const points = (offset) =>
    h.loadTable(
      oneColumn(
        "x",
        upTo(300).map((at) => String(at + offset)),
      ),
    );
  const { findings, complete } = h.loadTable(`${oneColumn("x", Array(300).fill("1"))}\ndefault: {out: 0}`).check();
  assert.deepEqual([findings.length, complete], [200, false]);
  const changes = h.diff(points(0), points(1));
  assert.deepEqual([changes.differences.length, changes.complete], [200, false]);
});

test("DMN types that name one another in a loop are not followed for ever", () => {
  const types = '<itemDefinition name="t"><typeRef>t</typeRef></itemDefinition>';
  const input = '<inputData name="x"><variable name="x" typeRef="t"/></inputData>';
  const decision = '<decision name="d"><literalExpression><text>x + 1</text></literalExpression></decision>';
  assert.equal(h.loadDmn(dmn(types + input + decision)).evaluate("d", { x: 1 }), 2);
});

test("a huncho remembers 10,000 keys", async () => {
  const route = pager();
  for (const key of upTo(10_001)) await route.decide({ p: 0.9 }, { key: `k${key}` });
  const held = async (key) => (await route.decide({ p: 0.7 }, { key })).outcome;
  assert.deepEqual([await held("k1"), await held("k0")], ["page", "wait"]);
});

test("a torn record's state is known by its hash down to 32 levels", async () => {
  async function recordsIn(depth) {
    const journal = h.memoryJournal({ includeState: true });
    await pager({ journal }).decide({ ...records[0], t: "", p: 0.9, deep: nested(depth - 1) });
    return h.parseJournal(`${JSON.stringify(journal.records[0]).slice(0, -1)}\n`).length;
  }
  assert.deepEqual([await recordsIn(32), await recordsIn(33)], [0, 1]);
});

const proposed = (some) => h.loadPolicy(h.proposePolicy(h.parseJournal(jsonLines(some)))).outline.clauses;

test("a proposal is fitted to 4000 records, and to an even sample of more", () => {
  // Only the second record pages, and a sample of every other one leaves it out.
  const clausesFor = (n) =>
    proposed(upTo(n).map((at) => record(`k${at}`, at === 1 ? 0.9 : 0.1, at === 1 ? "page" : "wait")));
  assert.deepEqual([clausesFor(4000).length, clausesFor(4001).length], [1, 0]);
});

test("a proposal tries 64 selectors", () => {
  function findsTheLastOf(count) {
    const answer = (p, at) => [`q${100 + at}`, { type: "noul", noul: at === count - 1 ? p : 0.5 }];
    const answers = (p) => Object.fromEntries(upTo(count).map((at) => answer(p, at)));
    const [{ text }] = proposed([0.9, 0.1].map((p) => record(`k${p}`, p, `o${p}`, { answers: answers(p) })));
    return text.read === `q${99 + count}.p`;
  }
  assert.deepEqual([findsTheLastOf(64), findsTheLastOf(65)], [true, false]);
});

test("a proposal names 12 outcomes at most", () => {
  const many = upTo(5000).map((at) => record(`k${at}`, (at % 20) / 20, `o${at % 20}`));
  const { clauses, fallback } = h.loadPolicy(h.proposePolicy(h.parseJournal(jsonLines(many)))).outline;
  const { size } = new Set([fallback, ...clauses.map(({ outcome }) => outcome)]);
  assert(size > 1 && size <= 12, `${size} outcomes`);
});

test("a replay describes 50 obstacles, and counts every record that has one", async () => {
  const journal = h.memoryJournal();
  const names = upTo(60).map((at) => `x${at}`);
  const fact = (at) => h.loadTable(oneColumn(names.slice(0, at + 1).join(" + "), ["-"]));
  const facts = Object.fromEntries(names.map((name) => [name, 1]));
  for (const at of upTo(59)) await h.recorder(fact(at), { journal }).evaluate(facts);
  const { notReplayable, notReplayableReasons } = h.replay(journal.records, fact(59));
  assert.deepEqual([notReplayable, notReplayableReasons.length], [59, 50]);
});

test("eight runs that take turns under one key are followed, and more go on from their recorded states", async () => {
  const rules = (threshold) =>
    h.loadRules(`name: agent
act: &act {knob: k, scope: s, value: 1, ttl_s: 1}
rules:
- {name: always, regime: [NOMINAL], cooldown_s: 1, condition: {metric: x, op: ">", threshold: 0}, action: *act}
- {name: once, regime: [NOMINAL], max_fires: 1, condition: {metric: x, op: ">", threshold: ${threshold}}, action: *act}`);
  async function firings(count) {
    const [journal, silent] = [h.memoryJournal(), rules(9)];
    const runs = upTo(count).map(() => h.recorder(silent.start(), { journal, key: "k" }));
    for (const now of upTo(2 * count)) await runs[now % count].step({ regime: "NOMINAL", metrics: { x: 5 }, now });
    return h.replay(journal.records, rules(1)).changed;
  }
  assert.deepEqual([await firings(8), await firings(9)], [8, 18]);
});
