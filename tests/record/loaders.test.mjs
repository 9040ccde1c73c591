// The loaders of all kinds take the same arguments, and word their errors alike.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as h from "huncho-wasm";
import { scratchFolder } from "../support/scratch.mjs";
import { DMN, FEES, NET, ROUTE, RULES } from "./support.mjs";

process.chdir(scratchFolder());

const FAULTY = [
  [h.loadPolicy, h.loadAnyFile, ROUTE.replace("enter", "entre")],
  [h.loadTable, h.loadTableFile, FEES.replace("expression", "expresion")],
  [h.loadDmn, h.loadDmnFile, DMN.replace("12 *", "12 * *")],
  [h.loadRules, h.loadRulesFile, RULES.replace("cooldown_s", "cooldown")],
  [h.loadProtocol, h.loadProtocolFile, NET.replace("guard", "gaurd")],
  [h.loadSupervisor, h.loadSupervisorFile, RULES + NET.replace("guard", "gaurd")],
];

function messageOf(load) {
  try {
    load();
  } catch (error) {
    return error.message;
  }
  assert.fail("it loaded");
}

test("an error names the file in one way, whichever loader read it", () => {
  for (const [load, loadFile, text] of FAULTY) {
    writeFileSync("faulty", text);
    const message = messageOf(() => load(text, { file: "faulty" }));
    assert.match(message, /\(faulty, line \d+, column \d+\)/);
    const others = [() => h.loadAny(text, { file: "faulty" }), () => loadFile("faulty"), () => h.loadAnyFile("faulty")];
    assert.deepEqual(others.map(messageOf), [message, message, message]);
    assert.throws(() => loadFile(pathToFileURL("faulty")), /\((?!file:)[^(]+faulty, line/);
  }
});

test("what is no text, no path or no file gets the same advice", () => {
  for (const [load, loadFile, text] of FAULTY) {
    assert.throws(() => load(Buffer.from(text)), /got an object; give the file's text/);
    assert.throws(() => loadFile(99), /the path is a number/);
    assert.throws(() => loadFile("absent"), /cannot read absent: there is no such file/);
  }
});

test("the findings of rules name the file that loadAny was given", () => {
  const [finding] = h.loadAny(RULES, { file: "agent.yaml" }).policy.check({ metrics: [] });
  assert.equal(finding.file, "agent.yaml");
});

test("a path in place of a text is refused as a document of the wrong shape", () => {
  for (const load of [h.loadPolicy, h.loadTable, h.loadRules, h.loadProtocol, h.loadSupervisor])
    assert.throws(() => load("my.yaml"), /the document must be a mapping, not the text "my.yaml"/);
});
