import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadDmn } from "huncho-wasm";
import { loadDmnFile } from "huncho-wasm/node";
import { seeded } from "../support/random.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { thrownBy } from "./support.mjs";

const SHIPPING = `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" xmlns:camunda="http://camunda.org/schema/1.0/dmn">
  <decision id="carrier" name="Carrier" camunda:historyTimeToLive="30">
    <decisionTable>
      <input label="Each"><inputExpression typeRef="integer"><text>kg / boxes</text></inputExpression></input>
      <input label="Zone">
        <inputExpression typeRef="string"><text>zone</text></inputExpression>
        <inputValues><text>"home","abroad"</text></inputValues>
      </input>
      <output name="carrier" typeRef="string" />
      <rule>
        <description>Light</description>
        <inputEntry><text>&lt; 5</text></inputEntry><inputEntry><text></text></inputEntry>
        <outputEntry><text>"post"</text></outputEntry>
      </rule>
      <rule>
        <inputEntry><text>&gt;= 5</text></inputEntry><inputEntry><text>"home"</text></inputEntry>
        <outputEntry><text>"van"</text></outputEntry>
      </rule>
    </decisionTable>
  </decision>
</definitions>`;

/** Decisions d0, d1 and so on, each of which requires the one before. */
function chain(expressions) {
  const decisions = expressions.map((text, at) => {
    const required = at
      ? `<informationRequirement><requiredDecision href="#d${at - 1}"/></informationRequirement>`
      : "";
    return `<decision id="d${at}">${required}<literalExpression><text>${text}</text></literalExpression></decision>`;
  });
  return loadDmn(`<definitions>${decisions.join("")}</definitions>`);
}

const steps = (count, first, next) =>
  chain(Array.from({ length: count }, (_, at) => (at ? next(`d${at - 1}`) : first)));

test("a modeler's file loads from a path, and a decision goes by name or id", () => {
  const path = join(scratchFolder(), "shipping.dmn");
  writeFileSync(path, `\ufeff${SHIPPING.replaceAll("\n", "\r\n")}`);
  const model = loadDmnFile(path);
  assert.deepEqual([model.decisions, model.facts("Carrier")], [["Carrier"], [["kg"], ["boxes"], ["zone"]]]);
  assert.equal(model.evaluate("carrier", { kg: 10, boxes: 2, zone: "home" }), "van");
  assert.throws(() => model.evaluate("Carier", {}), { name: "TableEvalError", message: /did you mean "Carrier"/ });
  assert.throws(() => model.evaluate("Carrier", { kg: 1 }), /decision 'Carrier': the fact 'boxes' is missing/);
});

test("explain shows where a null arose", () => {
  const { result, decisions } = loadDmn(SHIPPING).explain("Carrier", { kg: 1, boxes: 0, zone: "home" });
  assert.equal(result, null);
  assert.deepEqual(decisions[0].nulls, ["input 'Each': division by zero"]);
  assert.equal(decisions[0].rules[0].failed.fault, "cannot compare null with a number");
});

test("check keeps to the declared input values", () => {
  const { findings } = loadDmn(SHIPPING).check("Carrier");
  assert.deepEqual(
    findings.map(({ region }) => region),
    [{ Each: ">= 5", Zone: '"abroad"' }],
  );
});

test("check reaches null beside declared values, and finds a date that lacks its date()", () => {
  const codes = (input, cells) => {
    const rules = cells.map((cell) => `<rule><inputEntry><text>${cell}</text></inputEntry><outputEntry/></rule>`);
    const table = `<decisionTable hitPolicy="FIRST"><input>${input}</input><output/>${rules.join("")}</decisionTable>`;
    const { findings } = loadDmn(`<definitions><decision id="d">${table}</decision></definitions>`).check("d");
    return findings.map(({ code, rules }) => [code, ...rules]);
  };
  const typed = (type) => `<inputExpression typeRef="${type}"><text>x</text></inputExpression>`;
  assert.deepEqual(codes(`${typed("string")}<inputValues><text>"a"</text></inputValues>`, ['"a"', "null"]), []);
  assert.deepEqual(codes(typed("date"), [">= 2031-04-02", "-"]), [["unreachable", 1]]);
});

test("load errors give the place", () => {
  for (const [from, to, name, line] of [
    ["kg / boxes", "kg % boxes", "FeelValidationError", 5],
    ["&lt; 5", "< 5", "DecisionTableError", 13],
    ["<decisionTable>", '<decisionTable hitPolicy="FRIST">', "DecisionTableError", 4],
  ]) {
    const error = thrownBy(() => loadDmn(SHIPPING.replace(from, to)));
    assert.deepEqual([error.name, error.diagnostic.location.line], [name, line]);
  }
});

test("a result that is kept for its rule is the one that a full evaluation gives", () => {
  const random = seeded(1);
  const some = (count, make) => Array.from({ length: count }, make).join("");
  const text = (tag, choices) => `<${tag}><text>${random.pick(choices)}</text></${tag}>`;
  const input = () => `<input>${text("inputExpression", ["a", "b", "c", "a / b", "c or a > 1"])}</input>`;
  const cell = () => text("inputEntry", ["-", "-", "", "1", ">= 2", '"x"', "not(2)", "null", "true", "b"]);
  const output = (name) => `<output name="${name}">${text("defaultOutputEntry", ["", "", "9", "9", "c"])}</output>`;
  const entry = () => text("outputEntry", random.below(20) ? ["1", "2", "3"] : ["a"]);
  const rule = () => `<rule>${some(2, cell)}${some(2, entry)}</rule>`;
  const decision = (_, at) =>
    `<decision id="d${at}"><decisionTable hitPolicy="${random.pick(["UNIQUE", "FIRST", "ANY", "PRIORITY", "COLLECT"])}">
      ${some(2, input)}${output("p")}${output("q")}${some(3, rule)}</decisionTable></decision>`;
  const model = loadDmn(`<definitions>${some(100, decision)}</definitions>`);
  for (let round = 0; round < 4000; round++) {
    const [a, b, c] = [0, 1, 2].map(() => random.pick([0, 1, 2, 3, "x", true, null, undefined]));
    const call = [random.pick(model.decisions), { a, b, c }];
    const { result, error } = model.explain(...call);
    if (error) assert.deepEqual(thrownBy(() => model.evaluate(...call)).diagnostic, error);
    else assert.deepEqual(model.evaluate(...call), result);
  }
});

test("changing a result does not change the next one", () => {
  const rule = '<rule><outputEntry><text>[date("2031-04-02")]</text></outputEntry></rule>';
  const table = `<decisionTable><output/>${rule}</decisionTable>`;
  const model = loadDmn(`<definitions><decision id="d">${table}</decision></definitions>`);
  for (let call = 0; call < 3; call++) {
    const result = model.evaluate("d", {});
    assert.deepEqual(result, [new Date("2031-04-02")]);
    result[0].setTime(0);
    result.push(1);
  }
});

test("dates come back as Dates, and data passes through", () => {
  const data = JSON.parse('{"__proto__": [1, {"a": null}]}');
  assert.deepEqual(chain(['[date("2031-04-02"), x]']).evaluate("d0", { x: data }), [new Date("2031-04-02"), data]);
  data.self = data;
  assert.throws(() => chain(["x"]).evaluate("d0", { x: data }), { name: "TableEvalError" });
});

test("long chains and deep XML are read, and entities and runaway results are refused", () => {
  assert.equal(steps(5000, "1", (last) => `${last} + 1`).evaluate("d4999", {}), 5000);
  const deep = `${"<a>".repeat(50_000)}${"</a>".repeat(50_000)}`;
  assert.deepEqual(loadDmn(SHIPPING.replace("<decisionTable>", `${deep}$&`)).decisions, ["Carrier"]);
  const entities = SHIPPING.replace("<definitions", '<!DOCTYPE d [<!ENTITY a "aa">]>$&');
  assert.throws(() => loadDmn(entities), { name: "DecisionTableError" });
  for (const next of [(last) => `${last} + ${last}`, (last) => `[${last}, ${last}]`, (last) => `[[[[[[${last}]]]]]]`]) {
    assert.throws(() => steps(60, '"ab"', next).evaluate("d59", {}), /too large/);
  }
  assert.equal(chain(["9e999 ** 9e8"]).evaluate("d0", {}), null);
});
