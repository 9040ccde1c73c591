// The models are invented, and laid out as each tool saves its files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadDmn } from "huncho-wasm";
import { thrownBy } from "./support.mjs";

const [CAMUNDA, DROOLS] = ["camunda", "drools"].map((name) =>
  readFileSync(new URL(`models/${name}.dmn`, import.meta.url), "utf8"),
);
const regions = (report) => report.findings.map(({ region }) => region);

test("a file of Camunda Modeler", () => {
  const model = loadDmn(CAMUNDA);
  assert.deepEqual(model.decisions, ["Which room?", "Kit\nto bring"]);
  assert.deepEqual(model.evaluate("kit", { people: 5 }), ["Microphone"]);
  assert.deepEqual(model.evaluate("kit", { people: 4 }), []);
  assert.equal(model.explain("room", { people: 4 }).decisions[0].rules[0].annotation, "Small & quiet");
});

test("a file of Drools", () => {
  const model = loadDmn(DROOLS);
  const loan = (Medium, returned) => ({
    "Member's Loan": { Medium, "Date of return": returned, "Due-by date": "2031-04-02" },
  });
  assert.deepEqual(model.evaluate("Late Fee", loan("book", "2031-04-04")), { Amount: 0, "Stop and warn": false });
  assert.equal(model.evaluate("Is Stopped?", loan("film", new Date("2031-04-05"))), true);
  assert.equal(model.evaluate("Late Fee", loan("book", "2031-04-05")), null);
});

test("check finds no gap between two integers", () => {
  assert.equal(loadDmn(CAMUNDA).check("room").ok, true);
  const [gap] = regions(loadDmn(CAMUNDA.replace("integer", "double")).check("room"));
  assert.equal(gap["How many"], "(4..5)");
  assert.equal(loadDmn(CAMUNDA.replace(">= 5", ">= 6")).check("room").findings[0].example["How many"], 5);
});

test("check keeps to the values that a type allows", () => {
  assert.deepEqual(regions(loadDmn(DROOLS).check("Late Fee")).map(Object.values), [['"book"', '> duration("P2D")']]);
});

test("check tells columns with one label apart", () => {
  const twins = CAMUNDA.replace('label=""', 'label="How many"').replace(">= 5", ">= 6");
  assert.deepEqual(regions(loadDmn(twins).check("room")), [{ "How many": "(4..6)", "How many (column 2)": "-" }]);
});

test("an input that matches nothing is a gap where one rule gives the result", () => {
  const computed = CAMUNDA.replace("biodi:annotationsWidth", 'hitPolicy="PRIORITY" $&').replace('"Hall"', "people");
  assert.equal(loadDmn(computed.replace(">= 5", ">= 6")).check("room").findings[0].code, "gap");
  assert.equal(loadDmn(CAMUNDA).check("kit").ok, true);
  assert.deepEqual(regions(loadDmn(CAMUNDA).check("kit", { ignoreDefault: true })), [{ Room: '["Booth", "Desk"]' }]);
});

test("blank lines may come before the declaration, and errors count them", () => {
  assert.equal(loadDmn(`\n  ${CAMUNDA}`).evaluate("room", { people: 1 }), "Booth");
  const { line, text } = thrownBy(() => loadDmn(`\n${CAMUNDA.replace(">people", ">people %")}`)).diagnostic.location;
  assert.deepEqual([line, text], [11, "%"]);
});

test("bad XML gets the hint for its fault", () => {
  assert.throws(() => loadDmn("id: fees"), /invalid XML: unknown token \(line 1, column 1\); give the XML/);
  assert.throws(() => loadDmn(CAMUNDA.replace("&amp;", "&")), /line 20.*& as &amp;/);
  assert.throws(() => loadDmn(CAMUNDA.replace("<definitions", "<!DOCTYPE xml>$&")), /remove the DOCTYPE/);
});
