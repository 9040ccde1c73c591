import { loadHuncho, memoryJournal, parseJournal } from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";

export const ROUTE = `name: support.route
questions:
  urgent: { type: noul, instructions: Must someone act on this right now? }
  topic: { type: choice, instructions: Which team owns it?, criteria: [billing, bug] }
clauses:
  - { select: urgent.p, enter: 0.8, exit: 0.6, outcome: page }
  - { test: 'topic.is("billing", 0.7)', outcome: billing }
  - { type: else, outcome: triage }
`;

export const FEES = `id: fees
version: "1"
hit_policy: FIRST
inputs:
  - { name: kg, expression: box.gross - box.tare, type: number }
  - { name: tier, expression: tier, type: string }
outputs:
  - { name: fee, type: string, values: [waived, flat, heavy] }
rules:
  - { when: { tier: '"gold"' }, then: { fee: waived } }
  - { when: { kg: "> 100" }, then: { fee: heavy } }
  - { when: { kg: "<= 1" }, then: { fee: waived } }
default: { fee: flat }
`;

export const RULES = `name: agent
rules:
  - name: back_off
    regime: [NOMINAL, DEGRADED]
    condition: { metric: retries, op: ">", threshold: 5 }
    action: { knob: delay, scope: tools, value: 2, ttl_s: 30 }
    cooldown_s: 60
  - name: shed
    regime: [CRITICAL]
    condition: { metric: errors, op: ">", threshold: 0.9 }
    action: { knob: load, scope: global, value: -1, ttl_s: 5 }
    max_fires: 2
`;

export const NET = `protocol_net:
  places: [closed, tripped]
  initial: { closed: 1 }
  place_regime: { tripped: CRITICAL }
  transitions:
    - { name: trip, inputs: [{ place: closed }], outputs: [{ place: tripped }], guard: errors > 0.5 }
    - { name: reset, inputs: [{ place: tripped }], outputs: [{ place: closed }], guard: errors < 0.1 }
`;

export const DMN = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
  <decision name="Pay" id="pay"><literalExpression><text>12 * Staff.monthly</text></literalExpression></decision>
</definitions>`;

export const dmnTable = (hitPolicy, input, rules) => `<decisionTable hitPolicy="${hitPolicy}">
  <input><inputExpression><text>${input}</text></inputExpression></input><output name="out"/>
  ${rules.map(([cell, out]) => `<rule><inputEntry><text>${cell}</text></inputEntry><outputEntry><text>${out}</text></outputEntry></rule>`).join("")}
</decisionTable>`;

/** "Perks" requires "Band". */
export const DMN_TABLES = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
  <decision name="Perks"><informationRequirement><requiredDecision href="#band"/></informationRequirement>
    ${dmnTable("COLLECT", "Band", [
      ['"high"', '"lounge"'],
      ['"none"', '"coupon"'],
      ['"high", "low"', '"water"'],
    ])}
  </decision>
  <decision name="Band" id="band">
    ${dmnTable("FIRST", "spend", [
      ["> 100", '"high"'],
      ["> 1000", '"top"'],
      ["> 0", '"low"'],
    ])}
  </decision>
</definitions>`;

export const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** The records as a list and as a frame, both by way of their text. */
export const formsOf = (records) => [JSON.parse(JSON.stringify(records)), parseJournal(linesOf(records))];

export const answersOf = (urgent, billing = 0.2) => ({
  urgent: { type: "noul", noul: urgent },
  topic: {
    type: "choice",
    choice: billing > 0.5 ? "billing" : "bug",
    probabilities: { billing, bug: 1 - billing },
    confidence: Math.max(billing, 1 - billing),
  },
});

/** A decision of ROUTE for each `[key, urgent]`. */
export async function routed(cases, journal = memoryJournal()) {
  const { model } = scriptedModel(cases.map(([, urgent]) => ({ answers: answersOf(urgent) })));
  const route = loadHuncho(ROUTE, { model, journal });
  for (const [key] of cases) await route.decide("a ticket", { key });
  return journal.read();
}
