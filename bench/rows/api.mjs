// Every public function on a small and a large input. A row is named by its size, and gives the time of a call and
// that for each item. The second rises with the size only if the work grows faster than the input.
import * as h from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";
import { scratchFolder } from "../../tests/support/scratch.mjs";
import { desk, grid, model, newPath, route, stateOf } from "../support/desk.mjs";
import { facts, fileOf, INPUTS, metrics, textOf } from "../support/inputs.mjs";
import { times } from "../support/times.mjs";

const TURN_MS = 3;

const keyed = (n, make, prefix = "k") => Object.fromEntries(times(n, (i) => [`${prefix}${i}`, make(i)]));
const ps = (n) => times(n, (i) => ((i * 37) % 60) / 100);
const names = (n) => times(n, (i) => `label ${i}`);
const nouls = (n) => keyed(n, () => h.noul("Is it so?"));
const yeses = (n) => keyed(n, () => ({ type: "noul", noul: 0.75 }));
const objects = (kind, n) => JSON.parse(`[${textOf(kind, n).trimEnd().replaceAll("\n", ",")}]`);
const bytes = (kind, n) => new TextEncoder().encode(textOf(kind, n));
const frame = (n) => h.parseJournal(textOf("journal", n));
const free = (held) => held[Symbol.dispose]?.();
const policy = (n) => h.loadPolicy(textOf("policy", n));
const table = (n) => h.loadTable(textOf("table", n));
const rules = (n) => h.loadRules(textOf("rules", n));
const schema = (n) => h.defineSettings(JSON.parse(textOf("settings", n)));
const layer = (n) => keyed(n, () => ({ workers: 2 }), "t");
const resolver = (n) => schema(n).resolver({ primary: "large", user: layer(n) });
const answers = () => h.wrapAnswers(objects("journal", 100)[0].answers, desk.questions);
const step = { regime: "NOMINAL", metrics, now: 0 };
const plan = (n) => ({ outcome: "page", enter: grid, exit: grid, labels: objects("labels", n) });
const span = { setAttributes() {}, end() {} };
const writing = (journal, records) => Promise.all(records.map((record) => journal.write(record)));

/** A row's set-up for a function whose arguments are made beforehand. */
const calling = (call, argumentsFor) => async (n) => {
  const given = await argumentsFor(n);
  return () => call(...given);
};
const method = (name, targetFor, argumentsFor = () => []) =>
  calling(
    (target, ...given) => target[name](...given),
    (n) => [targetFor(n), ...argumentsFor(n)],
  );
const loading = (kind, load, source = textOf) => [
  kind,
  calling(
    (given) => free(load(given)),
    (n) => [source(kind, n)],
  ),
];
const asking = (modelFor) => [[1, 100], calling(h.ask, (n) => [modelFor(n), stateOf(1), nouls(n)])];

/** No server is called: `fetch` gives a stored reply. */
const hosted = (create, replyFor) =>
  asking((n) => {
    const reply = JSON.stringify(replyFor(n));
    return create({ apiKey: "invented", fetch: async () => new Response(reply) })("invented");
  });

async function recorded(subject, n, call) {
  const journal = h.memoryJournal();
  const recording = h.recorder(subject, { journal });
  for (let i = 0; i < n; i++) await call(recording, i);
  return journal.records;
}

/** By function: two sizes or the kind of input that gives them, and a set-up that gives the call to time. */
const CALLS = {
  all: [[2, 1000], calling(h.all, ps)],
  any: [[2, 1000], calling(h.any, ps)],
  weighted: [[2, 10_000], calling(h.weighted, (n) => [ps(n).map((p) => [p, 2])])],
  uncertain: [[1], calling(h.uncertain, () => [0.55])],
  violation: [[2, 10_000], calling(h.violation, (n) => [ps(n)])],
  shape: [
    [6, 10_000],
    calling(
      (value) => h.shape(value).omit("k0").rename({ k1: "one" }).redact("k2").truncate("k3", 4).add("more", 1).build(),
      (n) => [keyed(n, (i) => `value ${i}`)],
    ),
  ],
  "shape.pick": [
    [3, 5000],
    method(
      "pick",
      (n) => h.shape(keyed(2 * n, String)),
      (n) => Object.keys(keyed(n, String)),
    ),
  ],
  "shape.omit": [
    [3, 5000],
    method(
      "omit",
      (n) => h.shape(keyed(2 * n, String)),
      (n) => Object.keys(keyed(n, String)),
    ),
  ],
  stableStringify: [[1, 2000], calling(h.stableStringify, (n) => [times(n, stateOf)])],
  sha256: [[100, 1_000_000], calling(h.sha256, (n) => ["x".repeat(n)])],
  shardOf: [[1], calling(h.shardOf, () => ["T-1234", 16])],

  noul: [[1], calling(h.noul, () => ["Is it so?"])],
  choice: [[3, 5000], calling(h.choice, (n) => ["Which?", names(n)])],
  score: [[3, 5000], calling(h.score, (n) => ["How much?", names(n)])],
  wrapAnswers: [[3, 1000], calling(h.wrapAnswers, (n) => [yeses(n), nouls(n)])],
  "wrapAnswers.choice": [
    [3, 5000],
    calling(h.wrapAnswers, (n) => [
      { q: { type: "choice", choice: "k0", probabilities: keyed(n, () => 1 / n), confidence: 0.5 } },
      {
        q: h.choice(
          "Which?",
          keyed(n, () => null),
        ),
      },
    ]),
  ],
  ask: asking((n) => ({
    evaluate: (
      (reply) => async () =>
        reply
    )({ answers: yeses(n) }),
  })),
  scriptedModel: [[1, 1000], calling(scriptedModel, (n) => [times(n, () => ({ answers: {} }))])],
  createProvider: asking((n) =>
    h.createProvider({
      name: "own",
      evaluate: (
        (reply) => () =>
          reply
      )({ answers: yeses(n) }),
    })(),
  ),
  fallback: [[1], calling(h.ask, () => [h.fallback([model, model]), stateOf(1), desk.questions])],
  createJev: hosted(h.createJev, (n) => ({ answers: yeses(n) })),
  createOpenRouter: hosted(h.createOpenRouter, (n) => ({ answers: yeses(n) })),
  createGateway: hosted(h.createGateway, (n) => ({
    answers: keyed(n, () => ({ type: "boolean", probability: 0.75 })),
  })),
  createOpenAI: hosted(h.createOpenAI, () => ({
    choices: [{ logprobs: { content: [{ top_logprobs: [{ token: "Yes", logprob: -0.1 }] }] } }],
  })),
  withTracing: [
    [1],
    method(
      "decide",
      () => h.withTracing(route(), { startActiveSpan: (_, run) => run(span) }),
      () => [stateOf(1)],
    ),
  ],

  huncho: [
    [3, 1000],
    calling(
      (questions) => h.huncho("h", { model }).ask(questions),
      (n) => [nouls(n)],
    ),
  ],
  "huncho.decide": [
    [1, 2000],
    method(
      "decide",
      () => route(),
      (n) => [{ n: 1, history: times(n, stateOf) }],
    ),
  ],
  policy: [
    [3, 2000],
    calling(
      (outcomes) => outcomes.reduce((built, outcome) => built.when((a) => a.p, { enter: 0.5 }, outcome), h.policy("p")),
      (n) => [names(n)],
    ),
  ],
  "policy.decide": ["policy", method("decide", policy, () => [answers()])],
  "policy.explain": ["policy", method("explain", policy, () => [answers()])],
  "policy.with": ["policy", method("with", policy, () => [{ page: { enter: 0.9 } }])],
  "policy.check": ["policy", method("check", policy)],
  "policy.selector": [
    "selector",
    method(
      "decide",
      (n) => h.policy("p").when(textOf("selector", n), { enter: 1 }, "a").else("b"),
      () => [answers()],
    ),
  ],
  loadPolicy: loading("policy", h.loadPolicy),
  loadHuncho: loading("policy", (text) => h.loadHuncho(text, { model })),
  stringifyPolicy: ["policy", calling(h.stringifyPolicy, (n) => [policy(n)])],
  setThresholds: ["policy", calling(h.setThresholds, (n) => [textOf("policy", n), n - 1, { enter: 0.7 }])],

  memoryJournal: [
    [1, 2000],
    calling(
      (records) => writing(h.memoryJournal(), records),
      (n) => [objects("journal", n)],
    ),
  ],
  memoryLabels: [
    "labels",
    calling(
      (labels) => writing(h.memoryLabels(), labels),
      (n) => [objects("labels", n)],
    ),
  ],
  parseJournal: loading("journal", h.parseJournal, bytes),
  loadJournal: [
    "journal",
    calling(
      (blob) => h.loadJournal(blob).then(free),
      (n) => [new Blob([bytes("journal", n)])],
    ),
  ],
  parseLabels: loading("labels", h.parseLabels, bytes),
  replay: ["journal", calling(h.replay, (n) => [frame(n), route()])],
  "replay.clauses": ["policy", calling(h.replay, (n) => [frame(100), policy(n)])],
  mergeReplays: [[2, 1000], calling(h.mergeReplays, (n) => [Array(n).fill(h.replay(frame(100), route()))])],
  calibrate: [
    "journal",
    calling(h.calibrate, (n) => [frame(n), { question: "urgent", outcome: objects("labels", n) }]),
  ],
  sweep: ["journal", calling(h.sweep, (n) => [frame(n), route(), plan(n)])],
  sweepShard: ["journal", calling(h.sweepShard, (n) => [frame(n), route(), plan(n)])],
  mergeSweeps: [[2, 16], calling(h.mergeSweeps, (n) => [Array(n).fill(h.sweepShard(frame(100), route(), plan(100)))])],
  histogram: ["journal", calling(h.histogram, (n) => [frame(n), route(), { clause: "page" }])],
  proposePolicy: ["journal", calling(h.proposePolicy, (n) => [frame(n)])],

  loadTable: loading("table", h.loadTable),
  "table.evaluate": ["table", method("evaluate", table, () => [facts])],
  "table.explain": ["table", method("explain", table, () => [facts])],
  "table.check": ["table", method("check", table)],
  diff: ["table", calling(h.diff, (n) => [table(n - 1), table(n)])],
  loadDmn: loading("dmn", h.loadDmn),
  "dmn.evaluate": [
    "dmn",
    method(
      "evaluate",
      (n) => h.loadDmn(textOf("dmn", n)),
      () => ["plan", facts],
    ),
  ],
  loadRules: loading("rules", h.loadRules),
  "rules.check": ["rules", method("check", rules)],
  "rules.step": [
    "rules",
    method(
      "step",
      (n) => rules(n).start(),
      () => [step],
    ),
  ],
  "rules.explain": [
    "rules",
    method(
      "explain",
      (n) => rules(n).start(),
      () => [step],
    ),
  ],
  loadProtocol: loading("net", h.loadProtocol),
  "net.check": ["net", method("check", (n) => h.loadProtocol(textOf("net", n)))],
  "net.step": [
    "net",
    method(
      "step",
      (n) => h.loadProtocol(textOf("net", n)).start(),
      () => [metrics],
    ),
  ],
  loadSupervisor: loading("rules", h.loadSupervisor),
  "supervisor.step": [
    "rules",
    method(
      "step",
      (n) => h.loadSupervisor(textOf("rules", n)).start(),
      () => [{ metrics: { ...metrics, R: 0.9 }, now: 0 }],
    ),
  ],
  scpnMetrics: [[4, 1000], calling(h.scpnMetrics, (n) => [{ layers: ps(n).map((R) => ({ R })) }])],
  loadAny: loading("table", (text) => h.loadAny(text).policy),
  recorder: [
    [1, 1000],
    calling(
      (plans, n) => recorded(plans, n, (each) => each.evaluate(facts)),
      (n) => [table(4), n],
    ),
  ],
  "replay.table": [
    [10, 2000],
    calling(h.replay, async (n) => [await recorded(table(4), n, (each) => each.evaluate(facts)), table(4)]),
  ],
  "replay.rules": [
    [10, 2000],
    calling(h.replay, async (n) => [
      await recorded(rules(5).start(), n, (run, now) => run.step({ ...step, now })),
      rules(5),
    ]),
  ],
  inputOf: [[1], calling(h.inputOf, () => recorded(table(4), 1, (each) => each.evaluate(facts)))],

  defineSettings: loading("settings", h.defineSettings, (kind, n) => JSON.parse(textOf(kind, n))),
  "settings.resolver": ["settings", method("resolver", schema, (n) => [{ user: layer(n) }])],
  "settings.explain": ["settings", method("explain", resolver, () => ["t1", "model"])],
  "settings.summary": ["settings", method("summary", resolver)],
  policyTool: ["settings", calling(h.policyTool, (n) => [{ resolver: resolver(n), confirm: () => true }])],

  fileJournal: [
    [1, 2000],
    calling(
      (records) => writing(h.fileJournal(newPath()), records),
      (n) => [objects("journal", n)],
    ),
  ],
  fileLabels: ["labels", method("read", (n) => h.fileLabels(fileOf("labels", n)))],
  readJournal: ["journal", calling(h.readJournal, (n) => [fileOf("journal", n)])],
  openJournal: [
    "journal",
    calling(
      (path) => h.openJournal(path).then(free),
      (n) => [fileOf("journal", n)],
    ),
  ],
  replayJournal: ["journal", calling(h.replayJournal, (n) => [fileOf("journal", n), route()])],
  loadTableFile: loading("table", h.loadTableFile, fileOf),
  loadDmnFile: loading("dmn", h.loadDmnFile, fileOf),
  loadRulesFile: loading("rules", h.loadRulesFile, fileOf),
  loadProtocolFile: loading("net", h.loadProtocolFile, fileOf),
  loadSupervisorFile: loading("rules", h.loadSupervisorFile, fileOf),
  loadAnyFile: loading("rules", (path) => h.loadAnyFile(path).policy, fileOf),
  settingsStore: [
    "settings",
    calling(
      (store, stored) => store.save("workspace", stored).then(() => store.load("workspace")),
      (n) => [h.settingsStore(schema(n), { app: "bench", root: scratchFolder() }), layer(n)],
    ),
  ],
};

/** Repeats `call` as often as fills a turn, since the clock is too coarse for one call. */
async function rowOf(size, call) {
  const first = call();
  const isAsync = (await first) !== first;
  let repeats = 1;
  async function ours() {
    if (isAsync) for (let left = repeats; left > 0; left--) await call();
    else for (let left = repeats; left > 0; left--) call();
  }
  for (;;) {
    const start = performance.now();
    await ours();
    if (performance.now() - start >= TURN_MS) return { n: repeats, size, ours, budgetMs: 100 };
    repeats *= 2;
  }
}

export default Object.fromEntries(
  Object.entries(CALLS).flatMap(([name, [sizes, setUp]]) =>
    (INPUTS[sizes]?.slice(0, 2) ?? sizes).map((size) => [
      `${name} ${size}`,
      async () => rowOf(size, await setUp(size)),
    ]),
  ),
);
