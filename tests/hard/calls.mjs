// A call of each kind that succeeds, as a function and its arguments, and the ways to spoil the arguments.
import * as h from "huncho-wasm";
import { echo, jsonLines, pager, questions, record, urgent } from "../support/desk.mjs";
import { FEES, parcel } from "../tables/support.mjs";

const POLICY = `name: route
questions: {urgent: {type: noul, instructions: Now?}}
clauses: [{select: urgent.p, enter: 0.8, exit: 0.6, outcome: page}, {type: else, outcome: wait}]`;
const RULES = `rules:
- {name: slow, regime: [NOMINAL], condition: {metric: x, op: ">", threshold: 5}, action: {knob: k, scope: s, value: 2, ttl_s: 3}}
`;
const NET = `protocol_net:
  places: [a, b]
  initial: {a: 1}
  place_regime: {b: CRITICAL}
  transitions: [{name: trip, inputs: [{place: a}], outputs: [{place: b}], guard: "x > 5"}]
`;
const DMN = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
<decision name="Pay"><literalExpression><text>12 * pay.monthly</text></literalExpression></decision></definitions>`;
const SETTINGS = { targets: { agent: { fields: { model: { kind: "model" } } } } };

export const records = [record("a", 0.9, "page", { id: "1" }), record("a", 0.7, "page", { id: "2", previous: "page" })];
export const journal = jsonLines(records);
const labels = [{ id: "1", t: "2027-01-02T09:00:00Z", truth: true }];
const route = pager({ memory: 0 });
const written = h.loadHuncho(POLICY, { model: echo });
const frame = h.parseJournal(journal);
const [table, dmn, schema] = [h.loadTable(FEES), h.loadDmn(DMN), h.defineSettings(SETTINGS)];
const [rules, net, supervisor] = [h.loadRules(RULES), h.loadProtocol(NET), h.loadSupervisor(RULES + NET)];
const layer = { agent: { model: "small" } };
const resolver = schema.resolver({ user: layer });
const step = { regime: "NOMINAL", metrics: { x: 9 }, now: 1 };
const plan = { outcome: "page", enter: [0.5], exit: { from: 0.1, to: 0.3, step: 0.1 }, labels, costs: { miss: 2 } };
const tally = h.sweepShard(records, route, plan);
const { results, ...summary } = h.replay(frame, route);
const answers = h.wrapAnswers(urgent(0.7), route.questions);

const recorded = h.memoryJournal();
await h.recorder(table, { journal: recorded }).evaluate(parcel(2, "gold"));
await h.recorder(rules.start(), { journal: recorded, name: "rules" }).step(step);
const nowhere = { write() {} };

const on = (object, method) => object[method].bind(object);
const started = (policy, method) => (state, input) => policy.start(state)[method](input);

export const calls = {
  decide: [on(route, "decide"), { answers: urgent(0.9) }, { key: "k", previous: "page", parentId: "p" }],
  evaluate: [on(route, "evaluate"), { p: 0.5 }],
  ask: [on(route, "ask"), questions],
  when: [on(route, "when"), "urgent.p", { enter: 0.5, exit: 0.4 }, "soon"],
  with: [on(route, "with"), { page: { enter: 0.9 } }],
  policyDecide: [on(written.policy, "decide"), answers, "page"],
  policyExplain: [on(written.policy, "explain"), answers, "page"],
  wrapAnswers: [h.wrapAnswers, urgent(0.5), route.questions],
  score: [h.score, "How upset?", ["calm", "cross"]],
  all: [h.all, 0.1, 0.2],
  weighted: [h.weighted, [[0.1, 1]]],
  uncertain: [h.uncertain, 0.5, 0.1],
  violation: [h.violation, [0.5], 0.7],
  sha256: [h.sha256, "text"],
  shardOf: [h.shardOf, "key", 4],
  loadPolicy: [h.loadPolicy, POLICY],
  stringifyPolicy: [h.stringifyPolicy, { outline: written.policy.outline, questions: written.questions }],
  setThresholds: [h.setThresholds, POLICY, 0, { enter: 0.9, exit: 0.5 }],
  parseJournal: [h.parseJournal, journal, { shard: { index: 1, count: 1 } }],
  loadJournal: [
    ({ name, text }, options) => h.loadJournal(Object.assign(new Blob([text]), { name }), options),
    { name: "a.jsonl", text: journal },
    { onProgress() {} },
  ],
  parseLabels: [h.parseLabels, jsonLines(labels), { file: "labels.jsonl" }],
  frameAt: [on(frame, "at"), 1],
  timeline: [on(results, "timeline"), 1, 1],
  replayList: [h.replay, records, route],
  replayFrame: [h.replay, frame, written],
  mergeReplays: [h.mergeReplays, [summary]],
  sweep: [h.sweep, frame, route, plan],
  sweepWithCallback: [h.sweep, records, route, { ...plan, labels: () => true }],
  sweepWithStore: [h.sweep, frame, route, { outcome: "page", enter: [0.5], labels: { read: async () => labels } }],
  mergeSweeps: [h.mergeSweeps, [{ ...tally, groups: tally.groups.slice(0, 1) }], { constraints: { minRecall: 0.5 } }],
  calibrate: [h.calibrate, records, { question: "urgent", label: "a", outcome: labels, buckets: 4, huncho: "route" }],
  histogram: [h.histogram, frame, route, { clause: "page", bins: 4 }],
  proposePolicy: [h.proposePolicy, frame, "route"],
  loadTable: [h.loadTable, FEES, { file: "fees.yaml" }],
  tableEvaluate: [on(table, "evaluate"), parcel(2, "gold")],
  tableExplain: [on(table, "explain"), parcel(2, "gold")],
  tableCheck: [on(table, "check"), { ignoreDefault: true, budget: 100 }],
  diff: [h.diff, table, table, { budget: 100 }],
  loadDmn: [h.loadDmn, DMN, { file: "pay.dmn" }],
  dmnEvaluate: [on(dmn, "evaluate"), "Pay", { pay: { monthly: 1 } }],
  dmnCheck: [on(dmn, "check"), "Pay", { budget: 100 }],
  loadAny: [h.loadAny, RULES, { file: "rules.yaml" }],
  loadRules: [h.loadRules, RULES],
  loadProtocol: [h.loadProtocol, NET],
  loadSupervisor: [h.loadSupervisor, `policy: rules.yaml\n${NET}`, { readFile: () => RULES, hysteresis: 0.1 }],
  rulesStep: [started(rules, "step"), rules.start().state(), step],
  rulesExplain: [started(rules, "explain"), null, step],
  rulesCheck: [on(rules, "check"), { metrics: ["x"] }],
  netStep: [started(net, "step"), net.start().state(), step.metrics],
  supervisorStep: [started(supervisor, "step"), supervisor.start().state(), { ...step, hardViolation: false }],
  scpnMetrics: [h.scpnMetrics, { layers: [{ R: 0.5 }] }, { goodLayers: [0], badLayers: [] }],
  record: [
    (options, facts, more) => h.recorder(table, options).evaluate(facts, more),
    { journal: nowhere, name: "fees" },
    parcel(2, "gold"),
    { key: "k" },
  ],
  replayTable: [h.replay, recorded.records.slice(0, 1), table, { name: "fees" }],
  replayRules: [h.replay, recorded.records.slice(1), rules, { name: "rules" }],
  validate: [on(schema, "validate"), "agent", "model", "small"],
  put: [on(schema, "put"), layer, "agent", { model: "large" }],
  resolve: [on(resolver, "resolve"), "agent", { override: layer }],
  explainSetting: [on(resolver, "explain"), "agent", "model"],
};

/** What each kind decides on good input. */
export async function decisions() {
  const fresh = pager();
  return [
    (await fresh.decide({ p: 0.9 })).outcome,
    (await fresh.decide({ p: 0.7 })).via,
    h.replay(frame, written.with({ page: { exit: 0.75 } })).changed,
    table.evaluate(parcel(2, "gold")).outputs.fee,
    dmn.evaluate("Pay", { pay: { monthly: 0.1 } }),
    rules.start().step(step)[0].knob,
    net.start().step(step.metrics).regime,
    supervisor.start().step(step).fired,
    resolver.resolve("agent").values.model.value,
  ];
}

function refuse() {
  throw new Error("thrown by the caller's own code");
}

function reenter() {
  h.any(0.1, 0.2, 0.3);
  table.evaluate(parcel(25, "none"));
  return h.loadPolicy("not a policy");
}

function disposed(resource) {
  resource[Symbol.dispose]();
  return resource;
}

const cycle = [];
cycle.push(cycle);
const trapping = new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse, getPrototypeOf: refuse });

const JUNK = [
  ...[undefined, null, true, -1, 0.5, Number.NaN, 2 ** 40, 7n, Symbol("junk"), "", "\ud800", "{]"],
  ...[[], [[]], {}, { length: 3 }, new Map(), new Uint16Array(2), Promise.resolve(), cycle, trapping, refuse, reenter],
  ...[disposed(h.parseJournal(journal)), disposed(h.loadTable(FEES)), disposed(h.loadRules(RULES))],
];
const PROPERTIES = [...JUNK.map((value) => ({ value })), { get: refuse }, { get: reenter }];

/** Copies of `data`, each with one place in it spoilt, and that place. */
export function* spoilt(data, path = "") {
  if (!Array.isArray(data) && data?.constructor !== Object) return;
  const holding = (key, property) =>
    Object.defineProperty(Array.isArray(data) ? [...data] : { ...data }, key, property);
  for (const [key, member] of Object.entries(data)) {
    for (const [at, property] of PROPERTIES.entries()) yield [holding(key, property), `${path}/${key}: junk ${at}`];
    for (const [value, place] of spoilt(member, `${path}/${key}`)) yield [holding(key, { value }), place];
  }
}
