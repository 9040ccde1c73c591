import assert from "node:assert/strict";
import { test } from "node:test";
import { inputOf, loadAny, loadDmn, loadTable, memoryJournal, recorder, replay } from "huncho-wasm";
import { seeded } from "../support/random.mjs";
import { DMN, DMN_TABLES, dmnTable, FEES, formsOf, NET, ROUTE, RULES } from "./support.mjs";

const parcel = (gross, tier = "basic") => ({ box: { gross, tare: 0.1, label: "secret" }, tier, coupon: "SPRING" });

async function recorded(text, contexts, options) {
  const journal = memoryJournal();
  const table = recorder(loadTable(text), { journal, ...options });
  for (const context of contexts) await table.evaluate(context);
  return journal.records;
}

const tableOn = (expression, type, cell) => `id: t
version: "1"
hit_policy: FIRST
inputs: [{ name: x, expression: ${JSON.stringify(expression)}, type: ${type} }]
outputs: [{ name: hit, type: boolean }]
rules: [{ when: { x: ${JSON.stringify(cell)} }, then: { hit: true } }]
default: { hit: false }
`;

test("a call resolves once it is stored, and rejects if it cannot be", async () => {
  let finish;
  const slow = recorder(loadTable(FEES), { journal: { write: () => new Promise((resolve) => (finish = resolve)) } });
  const call = slow.evaluate(parcel(5));
  assert.equal(await Promise.race([call, new Promise((resolve) => setImmediate(resolve, "waiting"))]), "waiting");
  finish();
  assert.equal((await call).outputs.fee, "flat");
  const broken = recorder(slow.table, { journal: { write: () => Promise.reject(new Error("disk full")) } });
  await assert.rejects(broken.evaluate(parcel(5)), /disk full/);
});

test("plain calls and calls that fail store nothing", async () => {
  const journal = memoryJournal();
  const fees = recorder(loadTable(FEES), { journal });
  fees.table.evaluate(parcel(5));
  await assert.rejects(fees.evaluate({}), { name: "TableEvalError" });
  assert.deepEqual(journal.records, []);
});

test("a record keeps only the facts that are read, unless asked for more", async () => {
  const read = { "box.gross": 5, "box.tare": 0.1, tier: "basic" };
  assert.deepEqual((await recorded(FEES, [parcel(5)]))[0].facts, read);
  const [more] = await recorded(FEES, [parcel(5)], { keep: ["coupon", "box.color"] });
  assert.deepEqual(more.facts, { ...read, coupon: "SPRING", "box.color": { $missing: true } });
  assert.deepEqual(inputOf((await recorded(FEES, [parcel(5)], { keep: "all" }))[0]), parcel(5));
});

test("a table that only asks whether an object is there keeps nothing of what is in it", async () => {
  const text = tableOn("customer != null", "boolean", "true");
  const circular = { ssn: "123" };
  circular.self = circular;
  const contexts = [{ customer: circular }, { customer: ["123"] }, { customer: null }];
  const records = await recorded(text, contexts);
  assert.doesNotMatch(JSON.stringify(records.map(({ facts }) => facts)), /123/);
  assert.deepEqual(records.map(inputOf), [{ customer: {} }, { customer: [] }, { customer: null }]);
  const bySsn = loadTable(tableOn("customer.ssn", "string", '"123"'));
  for (const form of formsOf(records)) {
    assert.deepEqual(replay(form, loadTable(text)).transitions, {
      "hit=true": { "hit=true": 2 },
      "hit=false": { "hit=false": 1 },
    });
    assert.equal(replay(form, bySsn).notReplayable, 2);
  }
  for (const keep of [["customer"], ["customer.ssn"], "all"]) {
    const [record] = await recorded(text, [{ customer: { ssn: "123" } }], { keep });
    assert.deepEqual(
      [replay([record], bySsn).outcomes, inputOf(record)],
      [{ "hit=true": 1 }, { customer: { ssn: "123" } }],
    );
  }
});

test("a key that is a number is its text, and a record with none is refused, as for a huncho", async () => {
  const [light, heavy] = await recorded(FEES, [parcel(0.5, "gold"), parcel(500)]);
  const table = loadTable(FEES);
  for (const form of formsOf([
    { ...light, key: 7 },
    { ...heavy, key: "7" },
  ]))
    assert.deepEqual(replay(form, table).flaps, { recorded: 1, replayed: 1 });
  for (const form of formsOf([{ ...light, key: undefined }]))
    assert.throws(() => replay(form, table), /bad record: "key" is missing or not a string/);
});

test("a slip that would lose a key or a fact is refused", async () => {
  const [table, journal] = [loadTable(FEES), memoryJournal()];
  assert.throws(() => recorder(table, { journal, kep: "all" }), /no option "kep"; did you mean "keep"/);
  await assert.rejects(recorder(table, { journal }).evaluate(parcel(1), "order-1"), /give the key as \{ key \}/);
  assert.deepEqual(journal.records, []);
});

test("replay says where the policy is in what wraps it", () => {
  const [journal, run] = [memoryJournal(), loadAny(RULES).policy.start()];
  for (const [wrapper, member] of [
    [recorder(loadTable(FEES), { journal }), "table"],
    [recorder(run, { journal }), "run.policy"],
    [run, "policy"],
    [loadAny(FEES), "policy"],
  ])
    assert.throws(() => replay([], wrapper), { name: "ConfigError", message: new RegExp(`pass its .${member}$`) });
  assert.throws(() => replay([], loadTable(FEES), { decision: "Pay" }), /only a DMN model takes a decision/);
});

test("a record shares nothing with the verdict, or with another record", async () => {
  const journal = memoryJournal();
  const fees = recorder(loadTable(FEES), { journal: { write: (record) => void journal.records.push(record) } });
  (await fees.evaluate(parcel(5))).outputs.fee = "edited";
  journal.records[0].result.outputs.fee = "edited";
  await fees.evaluate(parcel(5));
  assert.deepEqual(journal.records[1].result, { ...fees.table.evaluate(parcel(5)) });
});

test("a new version shows what changes, and which rules never fire", async () => {
  const records = await recorded(FEES, [parcel(0.5), parcel(1.5), parcel(5), parcel(5, "gold")]);
  for (const form of formsOf(records)) {
    assert.equal(replay(form, loadTable(FEES)).changed, 0);
    const { results, ...summary } = replay(form, loadTable(FEES.replace("<= 1", "<= 2")));
    assert.deepEqual([summary.n, summary.changed, summary.neverFired], [4, 1, ["rule 2"]]);
    assert.deepEqual(summary.transitions["fee=flat"], { "fee=waived": 1, "fee=flat": 1 });
    assert.deepEqual({ ...results.at(1) }, { record: records[1], outcome: "fee=waived", via: "enter", changed: true });
  }
});

test("any change of an output is noticed, and moving rules or columns is none", async () => {
  const giving = (then, outputs = "a, b") => `id: t
version: "1"
hit_policy: FIRST
inputs: [{ name: x, expression: x, type: number }]
outputs: [${outputs.split(", ").map((name) => `{ name: ${name}, type: string }`)}]
rules: [{ when: {}, then: ${then} }]`;
  const records = await recorded(giving("{ a: 1.0, b: [x, { c: true }] }"), [{ x: 1 }]);
  const changed = (...table) => replay(records, loadTable(giving(...table))).changed;
  assert.equal(changed("{ b: [x, { c: true }], a: 1 }", "b, a"), 0);
  for (const then of [
    '{ a: "1", b: [x, { c: true }] }',
    '{ a: 1, b: [x, { c: "true" }] }',
    '{ a: 1, b: ["x, {c=true}"] }',
  ])
    assert.equal(changed(then), 1, then);
});

test("a fact that was not kept is never guessed", async () => {
  const byCoupon = loadTable(FEES.replace("expression: tier", "expression: coupon"));
  for (const form of formsOf(await recorded(FEES, [parcel(1), parcel(2)]))) {
    const { n, notReplayable, notReplayableReasons, neverAppeared, results } = replay(form, byCoupon);
    assert.deepEqual([n, notReplayable, neverAppeared, results.length], [0, 2, ["coupon"], 0]);
    assert.deepEqual(notReplayableReasons, [{ reason: 'the fact "coupon" was not kept', count: 2 }]);
  }
  for (const keep of [["coupon"], "all"])
    assert.equal(replay(await recorded(FEES, [parcel(1)], { keep }), byCoupon).n, 1);
});

test("a call that would now throw counts as changed and as failed", async () => {
  const records = await recorded(FEES, [parcel(5), parcel(0.5)]);
  const { changed, failed, failedReasons, results } = replay(records, loadTable(FEES.replace(/default:.*/, "")));
  assert.deepEqual([changed, failed, results[0].outcome], [1, 1, "(error)"]);
  assert.match(failedReasons[0].reason, /no rule match/);
});

test("replay sees each value as the table does", async () => {
  const values = [
    ...[0.1, 1e21, -0, 2 ** 53 + 2, 5e-324, 12345678901234567890123n, Number.NaN, Number.NEGATIVE_INFINITY],
    ...["2031-04-02", 'a"b\\', "é😀", "\ud800", "", true, null, undefined, [1], { $date: "2031-04-02T00:00:00Z" }],
    ...["2031-04-02T23:59:59.999Z", "0000-01-01", 8e15, "nonsense"].map((time) => new Date(time)),
  ];
  const tables = [
    tableOn("v.w", "number", "> 12345678901234567890122"),
    tableOn("v.w + 0.2", "number", "0.3"),
    tableOn("v.w", "string", '"é😀"'),
    tableOn("v.w", "date", '>= date("2031-04-02")'),
    tableOn("v.w", "boolean", "null"),
  ].map((text) => loadTable(text));
  const contexts = values.map((w) => ({ x: 1, v: { w } }));
  for (const keep of [["v.w"], ["v"], "all"]) {
    const records = await recorded(tableOn("x", "number", "1"), contexts, { keep });
    for (const table of tables) {
      const live = (context) => {
        const { verdict } = table.explain(context);
        return verdict ? `hit=${verdict.outputs.hit}` : "(error)";
      };
      for (const form of formsOf(records))
        assert.deepEqual(
          Array.from(replay(form, table).results, ({ outcome }) => outcome),
          contexts.map(live),
        );
      assert.deepEqual(
        records.map((record) => live(inputOf(record))),
        contexts.map(live),
      );
    }
  }
});

test("replaying a version gives what evaluating it gives", async () => {
  const random = seeded(8);
  const contexts = Array.from({ length: 300 }, () =>
    parcel(random() ** 4 * 150, random.pick(["gold", "basic", "new"])),
  );
  const next = loadTable(FEES.replace("> 100", "> 20").replace('"gold"', '"new"'));
  for (const form of formsOf(await recorded(FEES, contexts))) {
    const outcomes = Array.from(replay(form, next).results, ({ outcome }) => outcome);
    assert.deepEqual(
      outcomes,
      contexts.map((context) => `fee=${next.evaluate(context).outputs.fee}`),
    );
  }
});

test("a DMN decision is recorded under its name", async () => {
  const journal = memoryJournal();
  const pay = recorder(loadDmn(DMN), { journal });
  assert.equal(await pay.evaluate("pay", { Staff: { monthly: 10.1, ssn: 1 } }), 121.2);
  await pay.evaluate("Pay", { Staff: {} });
  assert.deepEqual(journal.records[0].facts, { "Staff.monthly": 10.1 });
  assert.deepEqual(replay(journal.records, pay.model).outcomes, { 121.2: 1, null: 1 });
  assert.equal(replay(journal.records, loadDmn(DMN.replace("12 *", "13 *"))).changed, 1);
});

const literal = (text) => `<literalExpression><text>${text}</text></literalExpression>`;
const modelOf = (logic) => loadDmn(`<definitions><decision name="D">${logic}</decision></definitions>`);

test("a DMN replay agrees with a live call on odd facts", async () => {
  for (const [before, after, facts, keep] of [
    ['due > date("2020-01-01")', undefined, { due: { $date: "2024-01-01T00:00:00Z" } }],
    ['[due] = [date and time("2024-01-01T00:00:00Z")]', undefined, { due: { $date: "2024-01-01T00:00:00Z" } }],
    ["x > 0", "x > 0 and who != null", { x: 1, who: { id: 5n, rate: Number.NaN } }, "all"],
    ["a = b and a.x != null", "a.x.y > 1", { a: { x: { y: 2 } }, b: { x: { y: 2 } } }],
  ]) {
    const [journal, next] = [memoryJournal(), modelOf(literal(after ?? before))];
    await recorder(modelOf(literal(before)), { journal, keep }).evaluate("D", facts);
    assert.deepEqual([next.evaluate("D", facts), replay(journal.records, next).outcomes], [true, { true: 1 }], before);
  }
});

test("a DMN record has the contents of a fact only if the decision can depend on them", async () => {
  const context = { who: { age: 30, ssn: "078" }, other: { age: 30, ssn: "078" } };
  const whole = modelOf(literal("who = other"));
  for (const [logic, isKept] of [
    [literal("who != null and who.age > 18"), false],
    [literal("not(null = who)"), false],
    [literal("[null != who, true = (who != null)]"), false],
    [literal("[null != who, who]"), true],
    [
      dmnTable("FIRST", "who", [
        ["null", "1"],
        ["not(null)", "2"],
      ]),
      false,
    ],
    [literal("who != null and who = other"), true],
    [
      dmnTable("FIRST", "who", [
        ["null", "1"],
        ["-", "who"],
      ]),
      true,
    ],
    [dmnTable("FIRST", "who", [["other", "1"]]), true],
  ]) {
    const [journal, model] = [memoryJournal(), modelOf(logic)];
    const result = await recorder(model, { journal }).evaluate("D", context);
    assert.equal(JSON.stringify(journal.records[0].facts).includes("078"), isKept, logic);
    assert.deepEqual(model.evaluate("D", inputOf(journal.records[0])), result);
    const { n, changed } = replay(journal.records, model);
    assert.deepEqual([n, changed], [1, 0], logic);
    if (!isKept) assert.match(replay(journal.records, whole).notReplayableReasons[0].reason, /was not kept/);
  }
});

test("a cut emoji in a kept object spoils none of its other members", async () => {
  const journal = memoryJournal();
  const box = { gross: 1, tare: 0, net: 1, label: "😀".slice(0, 1) };
  await recorder(loadTable(FEES), { journal, keep: "all" }).evaluate({ box, tier: "free" });
  const edited = FEES.replace("box.gross - box.tare", "box.net")
    .replace("expression: tier, type: string", "expression: box != null, type: boolean")
    .replace(`'"gold"'`, "'false'");
  for (const form of formsOf(journal.records))
    assert.deepEqual(replay(form, loadTable(edited)).outcomes, { "fee=waived": 1 });
});

test("a DMN replay lists the rules that never fired, in the decisions that it requires too", async () => {
  const journal = memoryJournal();
  const model = recorder(loadDmn(DMN_TABLES), { journal });
  for (const spend of [5000, 0]) await model.evaluate("Perks", { spend });
  for (const form of formsOf(journal.records)) {
    const { changed, neverFired, results } = replay(form, model.model, { decision: "Perks" });
    assert.deepEqual([changed, neverFired], [0, ["Band, rule 2", "Band, rule 3", "Perks, rule 2"]]);
    assert.deepEqual(
      Array.from(results, ({ via }) => via),
      ["enter", "else"],
    );
  }
});

test("two decisions cannot share the name of one recorder", async () => {
  const journal = memoryJournal();
  const model = recorder(loadDmn(DMN_TABLES), { journal, name: "loyalty" });
  for (const decision of ["Band", "band"]) await model.evaluate(decision, { spend: 1 });
  await assert.rejects(model.evaluate("Perks", { spend: 1 }), /give "Perks" a recorder of its own/);
  assert.equal(journal.records.length, 2);
});

test("the input of a DMN record has a list or a null whose members were read too", async () => {
  const journal = memoryJournal();
  const model = recorder(loadDmn(DMN.replace("12 * Staff.monthly", "[Staff.monthly, Staff]")), { journal });
  const contexts = [{ Staff: [{ monthly: 1 }, { monthly: 2 }] }, { Staff: null }];
  for (const context of contexts) await model.evaluate("Pay", context);
  assert.deepEqual(journal.records.map(inputOf), contexts);
});

test("a file's kind follows from what it holds", () => {
  const kinds = [ROUTE, FEES, `\ufeff${DMN}`, RULES, NET, RULES + NET].map((text) => loadAny(text).kind);
  assert.deepEqual(kinds, ["policy", "table", "dmn", "rules", "protocol", "supervisor"]);
  assert.equal(loadAny(RULES, { kind: "supervisor" }).policy.kind, "supervisor");
  const recorded = { kind: "supervisor", options: { defaultActions: false } };
  assert.equal(loadAny(FEES, { recorded }).kind, "table");
  assert.deepEqual(
    loadAny(RULES, { recorded })
      .policy.start()
      .step({ metrics: { R_0: 0 }, now: 0 }).actions,
    [],
  );
  assert.throws(() => loadAny("a: 1", { file: "x.yaml" }), /^ConfigError: the file is no kind of policy \(x.yaml\)/);
});
