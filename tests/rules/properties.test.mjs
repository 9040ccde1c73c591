import assert from "node:assert/strict";
import { test } from "node:test";
import { loadProtocol, loadRules, loadSupervisor } from "huncho-wasm";
import { seeded } from "../support/random.mjs";

const REGIMES = ["NOMINAL", "DEGRADED", "RECOVERY", "CRITICAL"];
const METRICS = ["a", "b", "R", "R_0", "R_1"];
const PLACES = ["p", "q", "r", "s", "t"];
const GRID = [0, 0.25, 0.5, 0.75, 1];
const COMPARE = {
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "==": (a, b) => a === b,
};
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const holds = ({ metric, op, threshold }, metrics) => COMPARE[op](metrics[metric] ?? Number.NaN, threshold);

function world(seed, names = METRICS, mostRules = 8) {
  const random = seeded(seed);
  const { pick, below } = random;
  const comparison = () => ({ metric: pick(names), op: pick(Object.keys(COMPARE)), threshold: pick(GRID) });
  const arcs = () => times(below(3), () => ({ place: pick(PLACES), weight: 1 + below(2) }));
  const rules = times(1 + below(mostRules), (i) => ({
    name: `rule${i}`,
    regime: REGIMES.filter(() => random() < 0.7),
    logic: pick(["AND", "OR"]),
    conditions: times(1 + below(3), comparison),
    action: { knob: "k", scope: "s", value: pick([-1, 1]), ttl_s: i },
    cooldown_s: pick([0, 0.3, 2]),
    max_fires: pick([0, 0, 1, 4]),
  }));
  const protocol_net = {
    places: PLACES,
    initial: { p: 2, r: 1 },
    place_regime: Object.fromEntries(PLACES.map((place) => [place, pick(REGIMES)])),
    transitions: times(8, (i) => ({
      name: `t${i}`,
      inputs: arcs(),
      outputs: arcs(),
      guard: Object.values(comparison()).join(" "),
    })),
  };
  const inputs = times(30, (i) => ({
    regime: pick(REGIMES),
    // The keys come in changing number and order.
    metrics: Object.fromEntries(
      times(7, () => [
        pick([...names, "other"]),
        pick([...GRID, ...GRID, null, Number.NaN, -0, 0.3, Infinity, -Infinity]),
      ]),
    ),
    now: i * 0.1 + random(),
    hardViolation: random() < 0.05,
  }));
  return { rules, protocol_net, inputs };
}

const KINDS = {
  rules: ({ rules, inputs }) => [() => loadRules(JSON.stringify({ rules })), inputs],
  net: (made) => [() => loadProtocol(JSON.stringify(made)), made.inputs.map(({ metrics }) => metrics)],
  supervisor: ({ rules, inputs }) => [() => loadSupervisor(JSON.stringify({ rules }), { cooldownSteps: 3 }), inputs],
  "supervisor with a net": ({ inputs, ...file }) => [
    () => loadSupervisor(JSON.stringify(file), { cooldownSteps: 2 }),
    inputs,
  ],
};

for (const [kind, make] of Object.entries(KINDS)) {
  test(`${kind}: stopping and restoring at any step changes no later result`, () => {
    for (let seed = 1; seed <= 20; seed++) {
      const [load, inputs] = make(world(seed));
      const [run, reloaded] = [load().start(), load()];
      const saved = [];
      const results = inputs.map((input) => {
        saved.push(JSON.stringify(run.state()));
        return run.step(input);
      });
      // The restored runs take turns, so each is also swapped out and in again between its steps.
      const restored = [];
      for (const [at, input] of inputs.entries()) {
        restored.push(reloaded.start(JSON.parse(saved[at])));
        for (const each of restored) assert.deepEqual(each.step(input), results[at], `seed ${seed}, step ${at}`);
      }
    }
  });

  test(`${kind}: explain foretells the step and changes nothing`, () => {
    for (let seed = 1; seed <= 20; seed++) {
      const [load, inputs] = make(world(seed));
      const run = load().start();
      for (const input of inputs) {
        const before = run.state();
        const told = run.explain(input);
        assert.deepEqual(run.state(), before);
        const step = run.step(input);
        const result = Array.isArray(step) ? { actions: step } : step;
        for (const key of ["regime", "fired", "actions"]) assert.deepEqual(told[key], result[key]);
        const firing = told.rules?.filter(({ fires }) => fires).map(({ name }) => name);
        assert.deepEqual(firing, run.firedRules);
      }
    }
  });
}

const matches = ({ logic, conditions }, metrics) =>
  conditions[logic === "OR" ? "some" : "every"]((condition) => holds(condition, metrics));

test("rules fire as a plain reading of them says", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const { rules, inputs } = world(seed, METRICS, seed % 20 === 0 ? 1000 : 8);
    const run = loadRules(JSON.stringify({ rules })).start();
    const firings = new Map(rules.map((rule) => [rule, []]));
    let now = 0;
    for (const input of inputs) {
      now = Math.max(now, input.now);
      const fired = rules.filter((rule) => {
        const past = firings.get(rule);
        if (past.length > 0 && (now - past.at(-1) < rule.cooldown_s || past.length === rule.max_fires)) return false;
        return rule.regime.includes(input.regime) && matches(rule, input.metrics) && past.push(now);
      });
      run.step(input);
      assert.deepEqual(
        run.firedRules,
        fired.map(({ name }) => name),
        `seed ${seed}`,
      );
    }
  }
});

test("a net fires what a scan of every transition would", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const { protocol_net, inputs } = world(seed);
    const run = loadProtocol(JSON.stringify({ protocol_net })).start();
    let tokens = protocol_net.initial;
    const moved = (from, arcs, sign) => {
      const to = { ...from };
      for (const { place, weight } of arcs) to[place] = (to[place] ?? 0) + sign * weight;
      return to;
    };
    for (const { metrics } of inputs) {
      const first = protocol_net.transitions.find(({ inputs, guard }) => {
        const [metric, op, threshold] = guard.split(" ");
        const affordable = Object.values(moved(tokens, inputs, -1)).every((count) => count >= 0);
        return affordable && holds({ metric, op, threshold: Number(threshold) }, metrics);
      });
      if (first) tokens = moved(moved(tokens, first.inputs, -1), first.outputs, 1);
      const { fired, marking } = run.step(metrics);
      assert.equal(fired, first?.name ?? null, `seed ${seed}`);
      assert.deepEqual(marking, Object.fromEntries(Object.entries(tokens).filter(([, count]) => count > 0)));
    }
  }
});

test("check reports exactly the contradictions and oppositions that a search of all values finds", () => {
  const values = times(11, (i) => (i - 1) / 8);
  const points = values.flatMap((a) => values.map((b) => ({ a, b })));
  const canHold = (...rules) => points.some((point) => rules.every((rule) => matches(rule, point)));
  for (let seed = 1; seed <= 200; seed++) {
    const { rules } = world(seed, ["a", "b"]);
    const expected = rules.flatMap((rule, at) => {
      if (!canHold(rule)) return [`contradiction ${rule.name}`];
      const opposes = (other) =>
        other.action.value !== rule.action.value &&
        other.regime.some((regime) => rule.regime.includes(regime)) &&
        canHold(rule, other);
      return rules.slice(0, at).some(opposes) ? [`opposing-actions ${rule.name}`] : [];
    });
    const findings = loadRules(JSON.stringify({ rules })).check();
    assert.deepEqual(
      findings.map(({ code, message }) => `${code} ${/rule\d+/.exec(message)}`),
      expected,
      `seed ${seed}`,
    );
  }
});
