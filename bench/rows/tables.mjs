// Decision tables beside the ZEN engine and compiled json-logic. The tables and the facts are invented.
import { ZenEngine } from "@gorules/zen-engine";
import { diff, loadDmn, loadTable } from "huncho-wasm";
import { LogicEngine } from "json-logic-engine";
import { seeded } from "../../tests/support/random.mjs";
import { times } from "../support/times.mjs";

const TIERS = ["free", "team", "business", "enterprise"];

/** Rules that do not overlap, over a computed ratio, a tier and `extra` more numbers. */
function workload(size, { policy = "FIRST", extra = 0 } = {}) {
  const random = seeded(size);
  const inputs = [
    { name: "each", expression: "order.total / order.seats", type: "number" },
    { name: "tier", expression: "customer.tier", type: "string" },
    ...times(extra, (k) => ({ name: `n${k}`, expression: `n${k}`, type: "number" })),
  ];
  const rows = times(size, (i) => ({
    low: i >> 2,
    tier: TIERS[i % 4],
    floors: times(extra, () => random.below(50)),
    out: `plan-${i}`,
  }));
  const rules = rows.map(({ low, tier, floors, out }) => ({
    when: {
      each: `[${low}..${low + 1})`,
      tier: `"${tier}"`,
      ...Object.fromEntries(floors.map((floor, k) => [`n${k}`, `>= ${floor}`])),
    },
    // biome-ignore lint/suspicious/noThenProperty: the format's own key
    then: { out },
  }));
  const contexts = times(512, () => {
    const { low, tier, floors } = random.pick(rows);
    const seats = 1 + random.below(40);
    const total = Math.round((low + 0.05 + random() * 0.9) * seats * 100) / 100;
    const more = Object.fromEntries(floors.map((floor, k) => [`n${k}`, floor + random.below(30)]));
    return JSON.parse(JSON.stringify({ order: { total, seats }, customer: { tier }, ...more }));
  });
  const outputs = [{ name: "out", type: "string", values: rows.map((row) => row.out).reverse() }];
  const text = JSON.stringify({ id: "bench", version: "1", hit_policy: policy, inputs, outputs, rules });
  return { text, inputs, rows, rules, contexts };
}

function evaluating({ text, contexts }) {
  const table = loadTable(text);
  return { n: contexts.length, ours: () => contexts.map((context) => table.evaluate(context).outputs.out) };
}

function zen({ inputs, rules, contexts }) {
  const content = {
    hitPolicy: "first",
    inputs: inputs.map(({ name, expression }) => ({ id: name, name, field: expression })),
    outputs: [{ id: "out", name: "out", field: "out" }],
    rules: rules.map((rule, i) => ({ _id: `${i}`, ...rule.when, out: `"${rule.then.out}"` })),
  };
  const decision = new ZenEngine().createDecision({
    nodes: [
      { id: "in", name: "in", type: "inputNode" },
      { id: "table", name: "table", type: "decisionTableNode", content },
      { id: "end", name: "end", type: "outputNode" },
    ],
    edges: [
      { id: "1", sourceId: "in", targetId: "table" },
      { id: "2", sourceId: "table", targetId: "end" },
    ],
  });
  const theirs = async () =>
    (await Promise.all(contexts.map((it) => decision.evaluate(it)))).map((it) => it.result.out);
  return { peer: "ZEN", theirs };
}

const besideZen = (size, options) => () => {
  const work = workload(size, options);
  return { ...evaluating(work), ...zen(work) };
};

function besideLogic() {
  const work = workload(200);
  const [each, tier] = [{ var: "each" }, { var: "tier" }];
  const branches = work.rows.flatMap((row) => [
    { and: [{ ">=": [each, row.low] }, { "<": [each, row.low + 1] }, { "===": [tier, row.tier] }] },
    row.out,
  ]);
  const first = new LogicEngine().build({ if: [...branches, null] });
  const theirs = () =>
    work.contexts.map(({ order, customer }) => first({ each: order.total / order.seats, tier: customer.tier }));
  return { ...evaluating(work), peer: "json-logic", theirs };
}

/** Every ratio is on the edge of a band, where only decimals can tell. */
function onEdges() {
  const work = workload(200);
  for (const { order } of work.contexts) order.total = Math.floor(order.total / order.seats) * order.seats;
  return { ...evaluating(work), ...zen(work) };
}

function dmn() {
  const work = workload(200);
  const entry = (tag, text) => `<${tag}><text>${text}</text></${tag}>`;
  const inputs = work.inputs.map(
    (it) => `<input><inputExpression typeRef="${it.type}"><text>${it.expression}</text></inputExpression></input>`,
  );
  const rules = work.rules.map(({ when, then }) => {
    const cells = Object.values(when).map((cell) => entry("inputEntry", cell));
    return `<rule>${cells.join("")}${entry("outputEntry", `"${then.out}"`)}</rule>`;
  });
  const table = `<decisionTable>${inputs.join("")}<output/>${rules.join("")}</decisionTable>`;
  const model = loadDmn(`<definitions><decision name="plan">${table}</decision></definitions>`);
  const ours = () => work.contexts.map((context) => model.evaluate("plan", context));
  return { n: work.contexts.length, ours, ...zen(work) };
}

// The rows below give the time for each rule.
const loading = (size, options) => () => {
  const { text } = workload(size, options);
  return { n: size, ours: () => loadTable(text)[Symbol.dispose]() };
};

const checking = (size, options) => () => {
  const table = loadTable(workload(size, options).text);
  return { n: size, ours: () => table.check() };
};

function diffing() {
  const { text } = workload(10_000);
  const [old, next] = [text, text.replace("[1200..1201)", "[1200..1200.5)")].map((it) => loadTable(it));
  return { n: 10_000, ours: () => diff(old, next) };
}

export default {
  "table-4": besideZen(4),
  "table-200": besideZen(200),
  "table-2000": besideZen(2000),
  "table-200-logic": besideLogic,
  "table-2000-unique": besideZen(2000, { policy: "UNIQUE" }),
  "table-2000-priority": besideZen(2000, { policy: "PRIORITY" }),
  "table-2000-ten-columns": besideZen(2000, { extra: 8 }),
  "table-200-edges": onEdges,
  "table-200-dmn": dmn,
  "table-load-1000": loading(1000),
  "table-load-10000": loading(10_000),
  "table-load-100000": loading(100_000),
  "table-check-10000": checking(10_000, { policy: "UNIQUE" }),
  "table-diff-10000": diffing,
};
