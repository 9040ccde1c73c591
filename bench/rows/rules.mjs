import { loadProtocol, loadRules, loadSupervisor, scpnMetrics } from "huncho-wasm";
import { LogicEngine } from "json-logic-engine";
import { seeded } from "../../tests/support/random.mjs";
import { times } from "../support/times.mjs";

const peer = "json-logic-engine";
const compiled = (logic) => new LogicEngine().build(logic);
const comparison = ({ metric, op, threshold }) => ({ [op]: [{ var: metric }, threshold] });

function samples(count, metrics, prefix = "m") {
  const random = seeded(1);
  return times(count, () => Object.fromEntries(times(metrics, (m) => [`${prefix}${m}`, random()])));
}

const rulesOver = (count, metrics, conditions = 2) =>
  times(count, (i) => ({
    name: `rule_${i}`,
    regime: ["NOMINAL"],
    conditions: times(conditions, (c) => ({
      metric: `m${(i * (4 * c + 1) + c) % metrics}`,
      ...(c % 2 === 0 ? { op: ">", threshold: 0.8 } : { op: "<", threshold: 0.3 }),
    })),
    action: { knob: "K", scope: "global", value: i, ttl_s: 5 },
  }));

/** The peer only tests the conditions: it keeps no state and builds no actions. */
function stepping(count, { read, supplied = read, conditions, runs = 1 }) {
  const rules = rulesOver(count, read, conditions);
  const policy = loadRules(JSON.stringify({ rules }));
  const started = times(runs, () => policy.start());
  const tests = rules.map((rule) => compiled({ and: rule.conditions.map(comparison) }));
  const steps = samples(count > 100 ? 512 : 8192, supplied);
  return {
    n: steps.length,
    peer,
    ours: () => steps.map((metrics, i) => started[i % runs].step({ regime: "NOMINAL", metrics, now: i }).length),
    theirs: () => steps.map((metrics) => tests.filter((test) => test(metrics)).length),
  };
}

/** Tokens that go round a ring of places, a place or two at a time. The peer tests the guards of a plain scan. */
function ring(size, { whole = false } = {}) {
  const places = times(size, (i) => `p${i}`);
  const arcs = times(size * 2, (i) => ({
    name: `t${i}`,
    from: i >> 1,
    to: ((i >> 1) + 1 + (i % 2)) % size,
    guard: { metric: `m${i % 12}`, op: ">", threshold: 0.6 },
  }));
  const initial = { p0: 1, [`p${size >> 1}`]: 2 };
  const transitions = arcs.map(({ name, from, to, guard }) => ({
    name,
    inputs: [{ place: places[from] }],
    outputs: [{ place: places[to] }],
    guard: Object.values(guard).join(" "),
  }));
  const net = loadProtocol(
    JSON.stringify({ protocol_net: { places, initial, place_regime: { p1: "DEGRADED" }, transitions } }),
  );
  const guards = arcs.map(({ guard }) => compiled(comparison(guard)));
  const steps = samples(4096, 12);
  return {
    n: steps.length,
    peer,
    ours() {
      const run = net.start();
      return steps.map((metrics) => (whole ? run.step(metrics) : run.step(metrics).fired));
    },
    theirs() {
      const tokens = places.map((place) => initial[place] ?? 0);
      return steps.map((metrics) => {
        const arc = arcs.find(({ from }, i) => tokens[from] > 0 && guards[i](metrics));
        if (arc) {
          tokens[arc.from]--;
          tokens[arc.to]++;
        }
        const fired = arc ? arc.name : null;
        if (!whole) return fired;
        const marking = {};
        for (let i = 0; i < size; i++) if (tokens[i] > 0) marking[places[i]] = tokens[i];
        return { regime: tokens[1] > 0 ? "DEGRADED" : "NOMINAL", fired, marking };
      });
    },
  };
}

export default {
  "rules-5": () => stepping(5, { read: 4 }),
  "rules-50": () => stepping(50, { read: 12 }),
  "rules-50-of-200-metrics": () => stepping(50, { read: 12, supplied: 200 }),
  "rules-50-in-100-runs": () => stepping(50, { read: 12, runs: 100 }),
  "rules-1000": () => stepping(1000, { read: 60 }),
  "rules-1000-by-32": () => stepping(1000, { read: 60, conditions: 32 }),
  "rules-1000-load"() {
    const text = JSON.stringify({ rules: rulesOver(1000, 60) }, null, 1);
    return { n: 1, ours: () => loadRules(text)[Symbol.dispose]() };
  },
  "net-10": () => ring(10),
  // Here the peer gives the regime and the marking too, as a step does.
  "net-10-whole-result": () => ring(10, { whole: true }),
  "net-5000": () => ring(5000),
  "supervisor-50"() {
    const run = loadSupervisor(JSON.stringify({ rules: rulesOver(50, 12) })).start();
    const layers = samples(4096, 4, "R_");
    const steps = samples(4096, 12).map((metrics, i) => ({ ...metrics, ...layers[i] }));
    return { n: steps.length, ours: () => steps.map((metrics, now) => run.step({ metrics, now }).actions.length) };
  },
  "scpn-metrics"() {
    const states = samples(1024, 8).map((sample) => ({ layers: Object.values(sample).map((R) => ({ R })) }));
    const roles = { goodLayers: [0, 1], badLayers: [7] };
    return { n: states.length, ours: () => states.map((state) => scpnMetrics(state, roles).R) };
  },
};
