// Replay of recorded tables and rules from a journal's bytes, beside parsing each line and deciding it again.
// The policies and their inputs are invented.
import { ZenEngine } from "@gorules/zen-engine";
import { loadRules, loadTable, parseJournal, recorder, replay } from "huncho-wasm";
import { seeded } from "../../tests/support/random.mjs";
import { times } from "../support/times.mjs";

const RECORDS = 20_000;
const TIERS = ["free", "team", "business", "enterprise"];

const bands = (width) =>
  times(100, (i) => ({
    total: `[${(i >> 2) * width}..${((i >> 2) + 1) * width})`,
    tier: `"${TIERS[i % 4]}"`,
    plan: `plan-${i}`,
  }));

const tableOf = (rows) =>
  loadTable(`id: plans
version: "1"
hit_policy: FIRST
inputs: [{ name: total, expression: order.total, type: number }, { name: tier, expression: tier, type: string }]
outputs: [{ name: plan, type: string }]
rules:
${rows.map(({ total, tier, plan }) => `- { when: { total: '${total}', tier: '${tier}' }, then: { plan: ${plan} } }`).join("\n")}`);

function zenOf(rows) {
  const content = {
    hitPolicy: "first",
    inputs: [
      { id: "total", name: "total", field: "total" },
      { id: "tier", name: "tier", field: "tier" },
    ],
    outputs: [{ id: "plan", name: "plan", field: "plan" }],
    rules: rows.map((row, index) => ({ ...row, _id: String(index), plan: `"${row.plan}"` })),
  };
  const node = (id, type) => ({ id, name: id, type, position: { x: 0, y: 0 } });
  const edge = (sourceId, targetId) => ({ id: sourceId + targetId, sourceId, targetId });
  return new ZenEngine().createDecision({
    nodes: [node("in", "inputNode"), { ...node("table", "decisionTableNode"), content }, node("out", "outputNode")],
    edges: [edge("in", "table"), edge("table", "out")],
  });
}

const rulesOf = (cooldown) =>
  loadRules(`name: agent
rules:
${times(20, (i) => `- { name: r${i}, regime: [NOMINAL], condition: { metric: m${i % 5}, op: ">", threshold: ${0.9 + i / 250} }, action: { knob: k${i}, scope: s, value: 1, ttl_s: 9 }, cooldown_s: ${cooldown} }`).join("\n")}`);

async function journalOf(subject, call) {
  const [lines, random] = [[], seeded(5)];
  const recording = recorder(subject, { journal: { write: (record) => void lines.push(JSON.stringify(record)) } });
  for (let index = 0; index < RECORDS; index++) await call(recording, random, index);
  return Buffer.from(lines.join("\n"));
}

function changedBy(policy, journal) {
  const frame = parseJournal(journal);
  const { changed } = replay(frame, policy);
  frame[Symbol.dispose]();
  return changed;
}

const recordsOf = (journal) =>
  String(journal)
    .split("\n")
    .map((line) => JSON.parse(line));
const order = (plans, random) =>
  plans.evaluate({ order: { total: random.below(25_000) / 100 }, tier: random.pick(TIERS) });

const metricsOf = (random) => Object.fromEntries(times(5, (i) => [`m${i}`, random()]));
const step = (agent, random, now) => agent.step({ regime: "NOMINAL", metrics: metricsOf(random), now });

export default {
  "record-rules": () => ({ n: RECORDS, ours: () => journalOf(rulesOf(60).start(), step) }),

  "record-table": () => ({ n: RECORDS, ours: () => journalOf(tableOf(bands(10)), order) }),

  async "replay-table"() {
    const [journal, table, zen] = [
      await journalOf(tableOf(bands(10)), order),
      tableOf(bands(10.1)),
      zenOf(bands(10.1)),
    ];
    async function theirs() {
      let changed = 0;
      for (const { facts, result } of recordsOf(journal)) {
        const now = await zen.evaluate({ total: facts["order.total"], tier: facts.tier });
        if (now.result.plan !== result.outputs.plan) changed++;
      }
      return changed;
    }
    return { n: RECORDS, ours: () => changedBy(table, journal), theirs, peer: "ZEN" };
  },

  async "replay-rules"() {
    const [journal, rules] = [await journalOf(rulesOf(60).start(), step), rulesOf(30)];
    function theirs() {
      const run = rules.start();
      return recordsOf(journal).filter((record) => JSON.stringify(run.step(record)) !== JSON.stringify(record.result))
        .length;
    }
    return { n: RECORDS, ours: () => changedBy(rules, journal), theirs, peer: "JSON.parse and step" };
  },
};
