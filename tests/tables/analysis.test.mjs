import assert from "node:assert/strict";
import { test } from "node:test";
import { diff, loadTable } from "huncho-wasm";
import { FEES, oneColumn } from "./support.mjs";

const fees = loadTable(FEES);

test("what falls to the default is a gap only on request", () => {
  assert.equal(fees.check().ok, true);
  assert.match(fees.check().assumption, /independent/);
  const [{ message, example }] = fees.check({ ignoreDefault: true }).findings;
  assert.equal(message, "table 'fees': no rule matches where kg is > 30");
  assert.equal(example.kg, 31);
});

test("a finding points at its rule", () => {
  const [finding] = loadTable(oneColumn("x", ["> 1", "> 2", "-"])).check().findings;
  assert.deepEqual([finding.code, finding.severity, finding.location.line], ["unreachable", "warning", 8]);
});

test("a report that is cut short says so", () => {
  const points = Array.from({ length: 300 }, (_, at) => `>= ${at}`);
  const report = loadTable(oneColumn("x", points).replace("FIRST", "UNIQUE")).check();
  assert.deepEqual([report.ok, report.complete], [false, false]);
  assert.equal(report.findings.filter(({ code }) => code === "overlap").length, 200);
  assert.match(fees.check({ budget: 1 }).reason, /budget/);
  assert.throws(() => fees.check({ budget: 0.5 }), /budget is 0.5; give a whole number/);
});

test("a difference carries both verdicts, or the error in place of one", () => {
  const [{ region, old, new: next }] = diff(fees, loadTable(FEES.replace(/default.*/, ""))).differences;
  assert.deepEqual(region, { kg: "> 30", tier: "-" });
  assert.deepEqual([old.verdict.outputs, next.verdict], [{ fee: "quote" }, null]);
  assert.match(next.error, /no rule matches/);
  assert.equal(diff(fees, fees).equivalent, true);
});

test("a change that only null shows is listed apart", () => {
  const [old, next] = ['not("gold")', '!= "gold"'].map((cell) => loadTable(oneColumn("x", [cell], "string")));
  const { equivalent, mistyped } = diff(old, next);
  assert.equal(equivalent, true);
  assert.deepEqual(
    mistyped.differences.map(({ example }) => example),
    [{ c: null }],
  );
});

test("a verdict that silently changes on null is a difference", () => {
  const [old, next] = ["[true]", "not([false])"].map((cell) => loadTable(oneColumn("x", [cell, "-"], "boolean")));
  const { equivalent, differences } = diff(old, next);
  assert.deepEqual([equivalent, differences.map(({ region }) => region)], [false, [{ c: "null" }]]);
});

test("there is no gap past the last date", () => {
  const check = (cell) => loadTable(oneColumn("x", [cell], "date")).check();
  assert.equal(check('[date("0000-01-01")..date("9999-12-31")]').ok, true);
  assert.deepEqual(check('< date("9999-12-31")').findings[0].example, { c: "9999-12-31" });
});

test("tables with other inputs cannot be compared", () => {
  for (const [from, to] of [
    ["box.tare", "box.wrap"],
    ["type: number", "type: days"],
    [/\bkg\b/g, "mass"],
  ]) {
    assert.throws(() => diff(fees, loadTable(FEES.replace(from, to))), /cannot be compared: the input 'kg'/);
  }
  assert.equal(diff(fees, loadTable(FEES.replace("box.gross - box.tare", "(box.gross-box.tare)"))).equivalent, true);
});
