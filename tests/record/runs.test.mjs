import assert from "node:assert/strict";
import { test } from "node:test";
import {
  inputOf,
  loadAny,
  loadProtocol,
  loadRules,
  loadSupervisor,
  memoryJournal,
  recorder,
  replay,
} from "huncho-wasm";
import { seeded } from "../support/random.mjs";
import { formsOf, NET, RULES } from "./support.mjs";

const BACK_OFF = "delay@tools=2 for 30s (back_off)";
const storm = (now, retries = 9) => ({ regime: "nominal", metrics: { retries, user_id: 7 }, now });
const outcomesOf = ({ results }) => Array.from(results, ({ outcome }) => outcome);

async function recorded(policy, inputs, options) {
  const journal = memoryJournal();
  const run = recorder(policy.start(), { journal, name: "agent", ...options });
  for (const input of inputs) await run.step(input);
  return journal.records;
}

test("a record has the instance, the starting state and only the metrics that are read", async () => {
  const [first, second] = await recorded(loadRules(RULES), [storm(0), storm(10, Number.POSITIVE_INFINITY)]);
  assert.deepEqual([first.outcome, first.fresh, first.metrics], [BACK_OFF, true, { retries: 9, errors: null }]);
  assert.deepEqual([second.run, second.from, second.fresh], [first.run, first.to, undefined]);
  assert.deepEqual(second.start.rules, { back_off: { fires: 1, lastFiredAt: 0 } });
  const metrics = { retries: Number.POSITIVE_INFINITY, errors: null };
  assert.deepEqual(inputOf(JSON.parse(JSON.stringify(second))), { regime: "NOMINAL", metrics, now: 10 });
});

test("the replayed state is carried, not the recorded one", async () => {
  for (const form of formsOf(
    await recorded(
      loadRules(RULES),
      [0, 40, 70, 100].map((now) => storm(now)),
    ),
  )) {
    const result = replay(form, loadRules(RULES.replace("cooldown_s: 60", "cooldown_s: 35")));
    assert.deepEqual(outcomesOf(result), [BACK_OFF, BACK_OFF, "no action", BACK_OFF]);
    assert.deepEqual([result.changed, result.neverFired, result.neverAppeared], [3, ["shed"], ["errors"]]);
  }
});

test("a key is followed across restarts", async () => {
  const [rules, journal] = [loadRules(RULES), memoryJournal()];
  let saved;
  for (const now of [0, 40, 70]) {
    const run = rules.start(saved);
    await recorder(run, { journal, key: "tenant" }).step(storm(now));
    saved = run.state();
  }
  const result = replay(journal.records, loadRules(RULES.replace("cooldown_s: 60", "cooldown_s: 35")));
  assert.deepEqual(outcomesOf(result), [BACK_OFF, BACK_OFF, "no action"]);
});

test("a key is followed across a restart with an edited file, from a state in any key order", async () => {
  const journal = memoryJournal();
  const first = recorder(loadProtocol(NET).start(), { journal, name: "net", key: "tenant" });
  await first.step({ errors: 0.6 });
  const saved = Object.fromEntries(Object.entries(first.run.state()).reverse());
  const edited = loadProtocol(NET.replace("tripped]", "tripped, spare]"));
  await recorder(edited.start(saved), { journal, name: "net", key: "tenant" }).step({ errors: 0.6 });
  const lenient = loadProtocol(NET.replace("> 0.5", "> 0.7"));
  assert.deepEqual(outcomesOf(replay(journal.records, lenient, { name: "net" })), ["NOMINAL", "NOMINAL"]);
});

test("a kept metric that was no number fails a version that reads it", async () => {
  const step = { ...storm(0), metrics: { retries: 9, p95: "900" } };
  const records = await recorded(loadRules(RULES), [step], { keep: ["p95"] });
  assert.equal(replay(records, loadRules(RULES)).changed, 0);
  const { failedReasons } = replay(records, loadRules(RULES.replace("metric: errors", "metric: p95")));
  assert.deepEqual(failedReasons, [{ code: "bad-metric", reason: 'the metric "p95" must be a number', count: 1 }]);
});

test("layers stand in for the level, and SCPN's action on one can be opposed", async () => {
  const supervisor = loadSupervisor(RULES.replace("load, scope: global, value: -1", "K, scope: layer_2, value: 1"));
  const records = await recorded(supervisor, [{ metrics: { R_0: 0.9, retries: 0, errors: 0 }, now: 0 }]);
  assert.deepEqual(replay(records, supervisor).neverAppeared, []);
  assert.deepEqual(
    supervisor.check().map(({ code }) => code),
    ["opposing-actions"],
  );
});

test("every part of an action counts as a change", async () => {
  const records = await recorded(loadRules(RULES), [storm(0)]);
  const edits = [
    ["delay", "wait"],
    ["tools", "all"],
    ["value: 2", "value: 2.5"],
    ["30", "31"],
    ["back_off", "calm"],
  ];
  for (const edit of edits) assert.equal(replay(records, loadRules(RULES.replace(...edit))).changed, 1, edit[1]);
});

test("a metric that was not kept is never taken as missing", async () => {
  const byUser = loadRules(RULES.replace("metric: errors", "metric: user_id"));
  const { n, notReplayableReasons, neverAppeared } = replay(await recorded(loadRules(RULES), [storm(0)]), byUser);
  assert.deepEqual([n, neverAppeared], [0, ["user_id"]]);
  assert.deepEqual(notReplayableReasons, [{ reason: 'the metric "user_id" was not kept', count: 1 }]);
  for (const keep of [["user_id"], "all"])
    assert.equal(replay(await recorded(loadRules(RULES), [storm(0)], { keep }), byUser).n, 1);
});

test("a fresh run starts from the new version's initial tokens", async () => {
  const records = await recorded(loadProtocol(NET), [{ errors: 0.3 }]);
  const tripped = loadProtocol(NET.replace("{ closed: 1 }", "{ tripped: 1 }"));
  assert.deepEqual(replay(records, tripped, { name: "agent" }).transitions, { NOMINAL: { CRITICAL: 1 } });
});

test("a state that no longer fits, and another kind's record, are not replayable", async () => {
  const records = await recorded(loadProtocol(NET), [{ errors: 0.9 }, { errors: 0.9 }]);
  const renamed = replay(records.slice(1), loadProtocol(NET.replaceAll("tripped", "open")), { name: "agent" });
  assert.match(renamed.notReplayableReasons[0].reason, /the state does not fit/);
  assert.match(replay(records, loadRules(RULES)).notReplayableReasons[0].reason, /kind "protocol", not "rules"/);
});

test("a large state is in some records only, and replay of a cut journal waits for one", async () => {
  const rule = (n) => `  - { name: rule_${n}, regime: [NOMINAL], condition: { metric: retries, op: ">", threshold: 5 },
      action: { knob: k, scope: s, value: 1, ttl_s: 1 }, max_fires: 1 }\n`;
  const rules = loadRules(`name: agent\nrules:\n${Array.from({ length: 60 }, (_, n) => rule(n)).join("")}`);
  const records = await recorded(
    rules,
    Array.from({ length: 12 }, (_, now) => storm(now)),
  );
  const next = records.findIndex(({ start }, index) => start && index > 0);
  const { n, changed, notReplayable } = replay(records.slice(1), rules);
  assert.ok(next > 2);
  assert.deepEqual([n, changed, notReplayable], [12 - next, 0, next - 1]);
});

test("every record of a supervisor has its options, however large its state", async () => {
  const places = Array.from({ length: 200 }, (_, n) => `place_${n}`).join(", ");
  const policy = loadSupervisor(RULES + NET.replace("[closed,", `[${places}, closed,`), { cooldownSteps: 2 });
  const records = await recorded(policy, [storm(0), storm(1)]);
  assert.deepEqual([records[1].start, records[1].options], [undefined, { cooldownSteps: 2 }]);
});

test("misuse says what to do", async () => {
  const journal = memoryJournal();
  assert.throws(() => recorder(loadRules(RULES), { journal }), /pass policy.start\(\)/);
  assert.throws(() => recorder(loadProtocol(NET).start(), { journal }), /add a top-level "name:"/);
  assert.throws(() => recorder(loadRules(RULES).start(), {}), /there is no journal/);
  assert.throws(() => replay([], loadProtocol(NET)), /has no name/);
  await assert.rejects(recorder(loadRules(RULES).start(), { journal }).step(storm(Number.NaN)), TypeError);
  assert.deepEqual(journal.records, []);
  const [record] = await recorded(loadRules(RULES), [storm(0)]);
  assert.throws(
    () => replay([{ ...record, metrics: 3 }], loadRules(RULES)),
    /records\[0\].*"metrics" is missing or not an object/,
  );
});

const KINDS = {
  rules: (edit) => loadRules(edit(RULES)),
  protocol: (edit) => loadProtocol(edit(NET)),
  supervisor: (edit) => loadSupervisor(edit(RULES + NET)),
  layers: (edit) => loadSupervisor(edit(RULES), { cooldownSteps: 2 }),
};

function inputFor(kind, random, now) {
  const value = (most) => random.pick([random() * most, random() * most, random() * most, undefined, NaN, Infinity]);
  const metrics = { retries: value(10), errors: value(1.2), R_0: random(), R_1: value(1), R_2: random() };
  if (kind === "protocol") return metrics;
  return { metrics, now, regime: random.pick(["NOMINAL", "CRITICAL"]), hardViolation: random() < 0.05 };
}

for (const [kind, load] of Object.entries(KINDS)) {
  test(`${kind}: a replay gives what recording the new version gives`, async () => {
    const random = seeded(kind.length);
    const inputs = Array.from({ length: 200 }, (_, step) => inputFor(kind, random, step * 7));
    const next = load((text) => text.replace("60", "20").replace("> 0.5", "> 0.8").replace("max_fires: 2", ""));
    const live = await recorded(next, inputs);
    const [expected, forms] = [live.map(({ outcome }) => outcome), formsOf(await recorded(load(String), inputs))];
    const { results } = replay(forms[1], next, { name: "agent" });
    assert.deepEqual(
      results.timeline(150, 20).map(({ state }) => state),
      live.slice(130, 171).map(({ start }) => start),
    );
    for (const form of forms) {
      const result = replay(form, next, { name: "agent" });
      assert.deepEqual(outcomesOf(result), expected);
      assert.ok(result.changed > 0);
    }
  });

  test(`${kind}: unchanged, nothing changes through restarts, plain steps and lost records`, async () => {
    const [random, policy, records] = [seeded(kind.length + 9), load(String), []];
    const journal = { write: (record) => (random() < 0.1 ? Promise.reject(new Error("lost")) : records.push(record)) };
    const start = (state) => recorder(policy.start(state), { journal, name: "agent", key: random.pick(["a", "b"]) });
    const runs = [start(), start(), start()];
    for (let step = 0; step < 400; step++) {
      const [at, input] = [random.below(3), inputFor(kind, random, step * 7)];
      if (random() < 0.1) runs[at] = start(random() < 0.5 ? runs[at].run.state() : undefined);
      if (random() < 0.1) runs[at].run.step(input);
      else await runs[at].step(input).catch((error) => assert.equal(error.message, "lost"));
    }
    for (const form of formsOf(records.slice(50))) {
      const { n, changed, flaps } = replay(form, policy, { name: "agent" });
      assert.deepEqual([n, changed, flaps.replayed], [records.length - 50, 0, flaps.recorded]);
    }
    const { results } = replay(formsOf(records.slice(50))[1], policy, { name: "agent" });
    const rows = results.timeline(200, 60);
    assert.ok(rows.length > 60);
    for (const { record, state } of rows) assert.deepEqual(state, record.start);
  });
}

test("options taken from one record are not forced on records with others", async () => {
  const inputs = [{ metrics: { R_0: 0.5, retries: 0, errors: 0 }, now: 0 }];
  const tunings = [
    { cooldownSteps: 2, defaultActions: false },
    { defaultActions: false, cooldownSteps: 2 },
    { cooldownSteps: 3 },
    {},
  ];
  const records = (await Promise.all(tunings.map((each) => recorded(loadSupervisor(RULES, each), inputs)))).flat();
  const { n, changed, notReplayableReasons } = replay(records, loadAny(RULES, { recorded: records[0] }).policy);
  assert.deepEqual([n, changed, notReplayableReasons[0].count], [2, 0, 2]);
  assert.equal(replay(records, loadSupervisor(RULES, tunings[0])).n, 4);
});
