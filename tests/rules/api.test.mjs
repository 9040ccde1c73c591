import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadProtocol, loadRules, loadSupervisor, scpnMetrics } from "huncho-wasm";
import { loadProtocolFile, loadRulesFile, loadSupervisorFile } from "huncho-wasm/node";
import { scratchFolder } from "../support/scratch.mjs";

const RULES = `rules:
  - name: back_off
    regime: [NOMINAL, CRITICAL]
    conditions:
      - {metric: retries, op: ">", threshold: 5}
      - {metric: load, op: ">", threshold: 1}
    action: {knob: delay, scope: tools, value: 2, ttl_s: 30}
    cooldown_s: 60
`;
const NET = `protocol_net:
  places: [closed, tripped]
  initial: {closed: 1}
  place_regime: {tripped: CRITICAL}
  transitions:
    - name: trip
      inputs: [{place: closed}]
      outputs: [{place: tripped}]
      guard: "errors > 0.2"
`;
const storm = { regime: "NOMINAL", metrics: { retries: 9, load: 2 }, now: 0 };

test("a load fault names the cause, the place and the fix", () => {
  for (const [text, message] of [
    [
      RULES.replace("cooldown_s", "cooldown"),
      'rule "back_off": unknown key "cooldown" (line 8, column 5); did you mean "cooldown_s"?',
    ],
    [
      RULES.replace("60", "60s"),
      'rule "back_off": "cooldown_s" must be a finite number, 0 or more, not the text "60s" (line 8, column 17); write it like 30 or 0.25, with no unit or separator',
    ],
    [
      NET.replace("> 0.2", "> 20%"),
      'transition "trip": a guard compares with a finite number, not "20%" (line 9, column 24); write it like 30 or 0.25, with no unit',
    ],
    [
      NET.replace("place: tripped", "place: triped"),
      'transition "trip": the place "triped" is not in "places" (line 8, column 25); did you mean "tripped"?',
    ],
  ])
    assert.throws(() => loadSupervisor(text), { name: "ConfigError", message });
  assert.throws(() => loadRules(Buffer.from(RULES)), { name: "ConfigError", message: /give the file's text/ });
});

test("the limits admit 1000 rules of 32 aliased conditions and actions, and no more", () => {
  const list = (item, count) => `[${Array(count).fill(item)}]`;
  const text = (rules, parts) => `
c: &c ${list('{metric: x, op: ">", threshold: 0}', parts)}
a: &a ${list("{knob: k, scope: s, value: 1, ttl_s: 1}", parts)}
rules: [${Array.from({ length: rules }, (_, i) => `{name: r${i}, regime: [NOMINAL], conditions: *c, actions: *a}`)}]`;
  assert.equal(
    loadRules(text(1000, 32))
      .start()
      .step({ ...storm, metrics: { x: 1 } }).length,
    32_000,
  );
  assert.throws(() => loadRules(text(1001, 1)), /the limit is 1000/);
  assert.throws(() => loadRules(text(1, 33)), /1 to 32 items, not 33/);
});

test("a bad step is a TypeError and changes nothing", () => {
  const run = loadSupervisor(NET + RULES).start();
  const before = run.state();
  const good = { metrics: { ...storm.metrics, errors: 1 }, now: 5 };
  for (const bad of [
    { now: undefined },
    { now: new Date() },
    { hardViolation: "no" },
    { metrics: { ...good.metrics, load: "2" } },
    { metrics: { ...good.metrics, R_0: true } },
    { metrics: null },
    { metrics: new Map([["errors", 1]]) },
    { metrics: Promise.resolve(good.metrics) },
  ])
    for (const verb of ["step", "explain"]) assert.throws(() => run[verb]({ ...good, ...bad }), TypeError);
  assert.deepEqual(run.state(), before);
});

test("own properties count, however the object is made, and others are never read", () => {
  const fires = (metrics) =>
    loadRules(RULES)
      .start()
      .step({ ...storm, metrics }).length;
  assert.equal(fires(Object.create(storm.metrics)), 0);
  assert.equal(fires(Object.assign(Object.create(null), storm.metrics)), 1);
  assert.equal(fires(Object.defineProperty({ load: 2 }, "retries", { value: 9 })), 1);
  assert.equal(fires(Object.defineProperty({ ...storm.metrics }, "other", { get: assert.fail, enumerable: true })), 1);
});

test("a getter may step another run and grow the memory", () => {
  const rules = loadRules(RULES);
  const [outer, inner] = [rules.start(), rules.start()];
  const metrics = {
    retries: 9,
    get load() {
      inner.step({ ...storm, metrics: { load: 0, retries: 0 } });
      loadRules(`${RULES}# ${"x".repeat(1 << 23)}`);
      return 2;
    },
  };
  assert.equal(outer.step({ ...storm, metrics }).length, 1);
  assert.deepEqual([outer.firedRules, inner.firedRules, inner.state().rules], [["back_off"], [], {}]);
});

test("changing a result changes no later one", () => {
  const rules = loadRules(RULES);
  rules.start().step(storm)[0].value = 99;
  assert.equal(rules.start().step(storm)[0].value, 2);
});

test("a million runs take no memory that stays", () => {
  const program = `
    import { loadRules } from "huncho-wasm";
    const rules = loadRules(${JSON.stringify(RULES)});
    const before = process.memoryUsage().external;
    for (let i = 0; i < 1e6; i++) {
      const run = rules.start();
      if (i % 10 === 0) run.step(${JSON.stringify(storm)});
    }
    console.log(process.memoryUsage().external - before);`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" };
  const child = spawnSync(process.execPath, ["--max-old-space-size=48", "--input-type=module", "-e", program], options);
  assert.equal(child.status, 0, child.stderr);
  assert(Number(child.stdout) < 4e6, child.stdout);
});

test("a policy says what it holds and reads", () => {
  assert.deepEqual(
    { ...loadSupervisor(NET + RULES, { defaultActions: false }) },
    {
      kind: "supervisor",
      name: undefined,
      rules: ["back_off"],
      transitions: ["trip"],
      places: ["closed", "tripped"],
      metrics: ["errors", "retries", "load"],
      readsLayers: false,
    },
  );
});

test("a disposed policy says so", () => {
  const net = loadProtocol(NET);
  const run = net.start();
  net[Symbol.dispose]();
  net[Symbol.dispose]();
  assert.throws(() => run.step({}), /disposed/);
});

test("explain says what holds a rule and a regime back", () => {
  const run = loadSupervisor(RULES, { level: "health" }).start();
  run.step(storm);
  const told = run.explain({ metrics: { ...storm.metrics, health: 1 }, now: 15 });
  assert.equal(told.message, "health at 1 proposes RECOVERY, but CRITICAL is held for 9 more steps");
  assert.equal(told.rules[0].message, "45 s of its 60 s cooldown are left");
  const [rule] = run.explain({ metrics: { load: Number.NaN }, now: 15 }).rules;
  assert.equal(rule.message, 'the metric "retries" is missing; load is NaN, not > 1');
  assert.deepEqual(
    rule.conditions.map(({ value }) => value),
    [null, Number.NaN],
  );
});

test("options and state that cannot work are refused", () => {
  const numbers = [{ hysteresis: Number.NaN }, { hysteresis: "0.1" }, { cooldownSteps: "3" }];
  for (const options of [
    ...numbers,
    { level: () => 1 },
    { level: true },
    { defaultActions: new Map() },
    { readFile: "a" },
    null,
  ])
    assert.throws(() => loadSupervisor("{}", options), { name: "ConfigError" });
  const rules = loadRules(RULES);
  for (const state of [JSON.stringify(rules.start().state()), {}, [], { kind: "rules", now: 0, rules: { a: 1 } }])
    assert.throws(() => rules.start(state), { name: "ConfigError", message: /the state does not fit/ });
  for (const options of [["load"], { metrics: "load" }, { metric: [] }, { metrics: { load: 1 } }])
    assert.throws(() => rules.check(options), TypeError);
});

test("a policy file is found beside its supervisor, and faults name the file that holds them", () => {
  const folder = join(scratchFolder(), "pack");
  mkdirSync(folder);
  const spec = join(folder, "spec.yaml");
  assert.throws(() => loadSupervisorFile(spec), { name: "ConfigError", message: /spec\.yaml: there is no such file/ });
  writeFileSync(spec, "policy: rules.yaml");
  assert.throws(
    () => loadSupervisorFile(spec),
    ({ diagnostic, cause }) => diagnostic.file === spec && cause.cause.code === "ENOENT",
  );
  writeFileSync(join(folder, "rules.yaml"), "rules: 1");
  assert.throws(() => loadSupervisorFile(spec), /\(rules\.yaml, line 1, column 8\)/);
  writeFileSync(join(folder, "rules.yaml"), `\ufeff${RULES.replaceAll("\n", "\r\n")}`);
  const [finding] = loadSupervisorFile(pathToFileURL(spec)).check({ metrics: ["R", "retries"] });
  assert.deepEqual([finding.code, finding.file, finding.location.line], ["unknown-metric", "rules.yaml", 6]);
  assert.throws(() => loadSupervisor("policy: a"), /pass a readFile function/);
  assert.throws(() => loadSupervisor("policy: a", { readFile: async () => RULES }), /not a promise/);
});

test("scpnMetrics numbers good and bad layers by position, and refuses what is no number", () => {
  const metrics = scpnMetrics({ layers: [{ R: 0.25 }, { R: 0.75 }], pac_max: null }, { badLayers: [5, 1, -1, 0.5] });
  assert.deepEqual(
    Object.entries(metrics).filter(([, value]) => value !== 0),
    [
      ["R", 0.5],
      ["R_0", 0.25],
      ["R_1", 0.75],
      ["R_bad_1", 0.75],
    ],
  );
  for (const [given, message] of [
    [[{ layers: [{}, { R: "1" }] }], "scpnMetrics: layers[1].R must be a number, not a string"],
    [[{ layers: [0.5] }], /layers\[0\] must be an object/],
    [[{ layers: { R: 1 } }], /layers must be a list/],
    [[Promise.resolve({})], /not a promise/],
    [[{}, { goodLayers: ["0"] }], /goodLayers and badLayers must be a number/],
    [[{}, { good_layers: [0] }], /write goodLayers/],
  ])
    assert.throws(() => scpnMetrics(...given), { name: "TypeError", message });
});

test("scpnMetrics gives each state its own keys, whatever came before", () => {
  const roles = (...given) => Object.keys(scpnMetrics(...given)).filter((key) => /good|bad/.test(key));
  const state = { layers: [{ R: 1 }] };
  assert.deepEqual(roles(state, { goodLayers: [0] }), ["R_good_0"]);
  assert.deepEqual(roles(state, { badLayers: Int32Array.of(0) }), ["R_bad_0"]);
  assert.deepEqual(roles({}, { badLayers: [0] }), []);
  assert.equal(scpnMetrics({ layers: Array(50_000).fill({ R: 0.5 }) }).R_49999, 0.5);
});

test("rules and nets name their file in faults and findings", () => {
  const file = join(scratchFolder(), "both.yaml");
  for (const [load, loadFile] of [
    [loadRules, loadRulesFile],
    [loadProtocol, loadProtocolFile],
    [loadSupervisor, loadSupervisorFile],
  ]) {
    assert.throws(() => load("[", { file: "a.yaml" }), /\(a\.yaml, line 1/);
    writeFileSync(file, NET + RULES);
    assert.equal(loadFile(pathToFileURL(file)).check({ metrics: [] })[0].file, file);
    writeFileSync(file, NET + RULES, "utf16le");
    assert.throws(() => loadFile(file), { name: "ConfigError", message: /both\.yaml.*UTF-8/ });
  }
});

test("a net refuses metrics that are wrapped as rules take them", () => {
  const run = loadProtocol(NET).start();
  for (const verb of ["step", "explain"])
    assert.throws(() => run[verb]({ metrics: { errors: 1 }, now: 0 }), { name: "TypeError", message: /wrapped/ });
  assert.equal(run.step({ errors: 1, metrics: {} }).fired, "trip");
});

test("runs that take turns keep their own state, however many there are", () => {
  const supervisor = loadSupervisor(NET + RULES);
  const runs = Array.from({ length: 1500 }, () => supervisor.start());
  for (const now of [0, 60, 120]) {
    for (const [i, run] of runs.entries()) {
      run.step({ metrics: { retries: i % 2 ? 9 : 0, load: 2, errors: i % 3 }, now: now + i });
      if (i % 100 === 0) supervisor.start().step(storm);
    }
  }
  for (const [i, run] of runs.entries()) {
    const { now, rules, places } = run.state();
    assert.deepEqual([now, rules.back_off?.fires, places.tripped], [120 + i, i % 2 ? 3 : undefined, i % 3 ? 1 : 0]);
  }
});
