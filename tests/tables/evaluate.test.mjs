import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { loadTable } from "huncho-wasm";
import { FEES, oneColumn, parcel } from "./support.mjs";

const fees = loadTable(FEES);

/** A table of strings, with a default. `inputs` is their names, or their expressions by name. */
function tableOf(inputs, rules) {
  const named = Array.isArray(inputs) ? inputs.map((name) => [name, name]) : Object.entries(inputs);
  const columns = named.map(([name, expression]) => ({ name, expression, type: "string" }));
  const rows = rules.map((when) => `- {when: ${JSON.stringify(when)}, then: {out: 1}}`);
  const head = `id: t\nversion: "1"\nhit_policy: FIRST\ninputs: ${JSON.stringify(columns)}`;
  return `${head}\noutputs: [{name: out, type: number}]\ndefault: {out: 0}\nrules:\n${rows.join("\n")}`;
}

test("a verdict stores six fields and derives the rule's identity", () => {
  const verdict = fees.evaluate(parcel(20.1, "gold"));
  assert.deepEqual(JSON.parse(JSON.stringify(verdict)), {
    tableId: "fees",
    tableVersion: "2031-04-02.3",
    outputs: { fee: "waived" },
    matchedRuleIndex: 1,
    matchedRuleAnnotation: "Members ship free",
    isDefault: false,
  });
  assert.equal(verdict.ruleIdentity, "rule 1");
  assert.equal(fees.evaluate(parcel(99, "gold")).ruleIdentity, "default, no rule matched");
});

test("outputs are a fresh deep copy, whatever their keys", () => {
  const table = loadTable(oneColumn("1", ["-"]).replace("out: 1", "out: {__proto__: {list: [1]}}"));
  const expected = '{"out":{"__proto__":{"list":[1]}}}';
  Object.values(table.evaluate({}).outputs.out)[0].list.push(2);
  table.rules[0].outputs.out.more = 1;
  assert.equal(JSON.stringify(table.evaluate({}).outputs), expected);
});

test("a table is also its definition as plain data", () => {
  assert.deepEqual(fees.facts, [
    ["box", "gross"],
    ["box", "tare"],
    ["buyer", "tier"],
  ]);
  assert.deepEqual(fees.inputs[1], { name: "tier", expression: "buyer.tier", type: "string" });
  assert.deepEqual(fees.rules[1], { cells: { kg: "<= 30" }, outputs: { fee: "flat" }, annotation: null });
  assert.deepEqual([fees.hitPolicy, fees.default], ["FIRST", { fee: "quote" }]);
});

test("a fault names the table, the input or the rule and cell, and the fact", () => {
  for (const [facts, message] of [
    [{ box: { gross: 1 } }, /^table 'fees' input 'kg': the fact 'box.tare' is missing/],
    [null, /'box.gross' is missing/],
    [Object.create(parcel(1, "gold")), /'box.gross' is missing/],
    [parcel(Number.NaN, "gold"), /'box.gross' is not a finite number/],
    [parcel(new Date("soon"), "gold"), /'box.gross' is an invalid date/],
    [parcel(1, "gold\ud800"), /'buyer.tier' is not well-formed/],
    [parcel(1, null), /^table 'fees' rule 1 cell 'tier': cannot compare null with a string/],
    [parcel(1, () => "gold"), /cannot compare an object with a string/],
    [{ ...parcel(1, "gold"), true: 1 }, /a key 'true'/],
  ]) {
    assert.throws(() => fees.evaluate(facts), { name: "TableEvalError", message });
    assert.match(fees.explain(facts).error.message, message);
  }
  const exact = loadTable(oneColumn("x", ["> 1"]));
  assert.equal(exact.evaluate({ x: 2 }).matchedRuleIndex, 1);
  assert.throws(() => exact.evaluate({ x: 2, null: 1 }), /a key 'null'/);
  const unique = loadTable(oneColumn("x", ["> 1", "< 0", "> 2", "> 3"]).replace("FIRST", "UNIQUE"));
  assert.throws(() => unique.evaluate({ x: 9 }), /rules 1, 3 and 4 match/);
});

test("facts may be bigints, dates of another realm, and long or non-ASCII text", () => {
  const rule = (source, x) => loadTable(source).evaluate({ x }).matchedRuleIndex;
  assert.equal(rule(oneColumn("x", ["9007199254740992", "9007199254740993"]), 9007199254740993n), 2);
  assert.equal(rule(oneColumn("x", ['date("1970-01-01")'], "date"), runInNewContext("new Date(5)")), 1);
  for (const text of ["é", "\u0141", "😀".repeat(300_000)]) {
    assert.equal(rule(oneColumn("x", ['"A"', `"${text}"`], "string"), text), 2);
  }
});

test("a getter may use the package and grow its memory", () => {
  const buyer = {
    get tier() {
      fees.evaluate(parcel(99, "x".repeat(8_000_000)));
      return "gold";
    },
  };
  assert.equal(fees.evaluate({ ...parcel(5), buyer }).matchedRuleIndex, 1);
});

test("a getter may evaluate the same table, or throw, between two facts that are text", () => {
  const table = loadTable(tableOf(["a", "b", "c"], [{ a: '< "b"', b: '"named"', c: '> "y"' }]));
  const nested = (depth) => ({
    a: "aardvark",
    get b() {
      assert.throws(
        () =>
          table.evaluate({
            a: "zebra",
            b: "",
            get c() {
              throw new RangeError("mine");
            },
          }),
        RangeError,
      );
      assert.ok(table.evaluate({ a: "z".repeat(5000 * depth + 1), b: "other", c: "ant" }).isDefault);
      if (depth > 0) assert.equal(table.evaluate(nested(depth - 1)).matchedRuleIndex, 1);
      return "named";
    },
    c: "zebra",
  });
  assert.equal(table.evaluate(nested(20)).matchedRuleIndex, 1);
});

test("each fact is read once, whether it is hidden or among many keys", () => {
  for (const others of [0, 10, 500]) {
    const table = loadTable(tableOf(["shown", "hidden"], [{ shown: '"s"', hidden: '"h"' }]));
    const reads = [];
    const facts = Object.fromEntries(Array.from({ length: others }, (_, at) => [`other${at}`, at]));
    for (const name of ["shown", "hidden"])
      Object.defineProperty(facts, name, { enumerable: name === "shown", get: () => reads.push(name) && name[0] });
    assert.deepEqual([table.evaluate(facts).isDefault, table.evaluate(facts).isDefault], [false, false]);
    assert.deepEqual(reads, ["shown", "hidden", "shown", "hidden"]);
  }
});

test("a string that cells name means the same to every input that reads it", () => {
  const inputs = { one: "x", two: "x", joined: 'x + "!"', alone: "y", marked: 'y + "?"' };
  const rules = [
    { one: '"b"', two: '"a"' },
    { one: '"c"', alone: '"q"' },
    { two: '"b"', joined: '"b!"', alone: '"p"', marked: '"p?"' },
  ];
  const table = loadTable(tableOf(inputs, rules));
  const rule = (x, y) => table.evaluate({ x, y }).matchedRuleIndex;
  assert.deepEqual([rule("b", "p"), rule("c", "q"), rule("a", "p"), rule("b", "q")], [3, 2, null, null]);
  assert.deepEqual(
    table.explain({ x: "b", y: "p" }).inputs.map((input) => input.value),
    ["b", "b", "b!", "p", "p?"],
  );
});

test("explain shows each input, and which cell failed on which value", () => {
  const { verdict, inputs, rules } = fees.explain(parcel(20.1, "basic"));
  assert.deepEqual(verdict, fees.evaluate(parcel(20.1, "basic")));
  assert.deepEqual(inputs[0], { name: "kg", expression: "box.gross - box.tare", value: 20, text: "20", fault: null });
  assert.deepEqual(rules[0].failed, { input: "tier", cell: '"gold"', value: "basic", fault: null });
  const fates = (facts) => fees.explain(facts).rules.map(({ status, reached }) => `${status} ${reached}`);
  assert.deepEqual(fates(parcel(1, "gold")), ["matched true", "matched false"]);
  assert.deepEqual(fates(parcel(1, 7)), ["fault true", "matched false"]);
});

test("a disposed table says so", () => {
  const table = loadTable(FEES);
  table[Symbol.dispose]();
  table[Symbol.dispose]();
  assert.throws(() => table.evaluate(parcel(1, "gold")), /has been disposed/);
});

test("facts are found whatever the other keys, their order, and how they are defined", () => {
  const table = loadTable(`
id: keys
version: "1"
hit_policy: FIRST
inputs:
  - { name: sum, expression: box.a + box.b, type: number }
  - { name: boxed, expression: box != null, type: boolean }
outputs: [{ name: out, type: string }]
rules: [{ when: { sum: "3", boxed: "true" }, then: { out: found } }]
`);
  let reads = 0;
  const boxes = [
    { a: 1, b: 2 },
    { z: 0, b: 2, a: 1 },
    Object.assign(Object.create({ a: 9 }), { b: 2, a: 1 }),
    Object.defineProperty({ a: 1 }, "b", { value: 2 }),
    Object.defineProperty({ a: 1 }, "b", { enumerable: true, get: () => ++reads && 2 }),
    new Proxy({ a: 1, b: 2 }, { ownKeys: () => [] }),
    Object.assign(new Uint8Array(50_000_000), { a: 1, b: 2 }),
    { ...Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`k${at}`, at])), a: 1, b: 2 },
  ];
  for (const box of [...boxes, ...boxes]) {
    assert.equal(table.evaluate({ box }).outputs.out, "found");
    const inherited = Object.assign(Object.create({ b: 2 }), { a: 1 });
    assert.throws(() => table.evaluate({ box: inherited }), { message: /'box\.b' is missing/ });
  }
  assert.equal(reads, 2);
});

test("facts stay whole when a long text moves the slots, and when packing one decides again", () => {
  const table = loadTable(`
id: moves
version: "1"
hit_policy: FIRST
inputs:
  - { name: n, expression: n, type: number }
  - { name: word, expression: word, type: string }
  - { name: long, expression: long, type: string }
  - { name: day, expression: day, type: date }
outputs: [{ name: out, type: string }]
rules: [{ when: { n: "7", word: '"kept"', long: '> "x"', day: 'date("2030-01-02")' }, then: { out: whole } }]
default: { out: other }
`);
  const day = new Date("2030-01-02");
  const other = { n: 1, word: "lost", long: "", day };
  const meddling = Object.assign(new Date(day), { getTime: () => table.evaluate(other) && day.getTime() });
  assert.equal(table.evaluate({ n: 7, word: "kept", long: "x".repeat(30 << 20), day }).outputs.out, "whole");
  assert.equal(table.evaluate({ n: 7, word: "kept", long: "y", day: meddling }).outputs.out, "whole");
});
