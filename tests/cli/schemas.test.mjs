import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { loadAny } from "huncho-wasm";
import { parse } from "yaml";
import { FEES, NET, ROUTE, RULES } from "../record/support.mjs";
import { blocksOf } from "../support/markdown.mjs";
import { installedPackage } from "../support/tarball.mjs";

const fromProject = createRequire(join(installedPackage().folder, "app.js"));
const ajv = new Ajv({ strict: false, validateFormats: false });
const KINDS = ["policy", "table", "rules", "protocol", "supervisor", "settings", "cases"];
const schemas = Object.fromEntries(
  KINDS.map((kind) => [kind, ajv.compile(fromProject(`huncho-wasm/schemas/${kind}.json`))]),
);

const faultsOf = (kind, text) => (schemas[kind](parse(text, { merge: true })) ? null : schemas[kind].errors);

function textsIn(folder) {
  const home = new URL(`../../${folder}/`, import.meta.url);
  return readdirSync(home, { recursive: true }).flatMap((name) => {
    const read = () => readFileSync(new URL(name, home), "utf8");
    if (name.endsWith(".md")) return blocksOf(read()).map(({ code }) => code);
    if (name.endsWith(".yaml")) return [read()];
    const cases = name.endsWith(".json") ? [JSON.parse(read())].flat() : [];
    return cases.map(({ source, table }) => source ?? JSON.stringify(table ?? null));
  });
}

function kindOf(text) {
  try {
    return loadAny(text).kind;
  } catch {
    return undefined;
  }
}

test("each file in the docs, examples and fixtures that loads fits its schema", () => {
  const seen = new Set();
  for (const text of [RULES + NET, ...["docs", "examples", "fixtures"].flatMap(textsIn)]) {
    const kind = kindOf(text);
    if (!kind || kind === "dmn") continue;
    assert.deepEqual(faultsOf(kind, text), null, text);
    seen.add(kind);
  }
  assert.equal(seen.size, 5);
});

test("a JSON file may name its schema", () => {
  for (const text of [ROUTE, FEES, RULES, NET]) {
    const named = JSON.stringify({ $schema: "./schema.json", ...parse(text) });
    assert.equal(faultsOf(loadAny(named).kind, named), null);
  }
});

const SLIPS = {
  policy: [
    ROUTE,
    ["enter:", "entre:"],
    ["enter: 0.8, ", ""],
    ["0.8", "high"],
    ["noul", "bool"],
    ["name: support.route", ""],
  ],
  table: [
    FEES,
    ["FIRST", "LAST"],
    ['"1"', "1"],
    ["type: number", "type: float"],
    ["then:", "than:"],
    ['"> 100"', "100"],
  ],
  rules: [RULES, ['">"', '"=>"'], ["cooldown_s", "cooldown"], ["[CRITICAL]", "CRITICAL"], [", ttl_s: 30", ""]],
  protocol: [NET, ["{ closed: 1 }", "{ closed: -1 }"], ["guard", "when"], ["[{ place: closed }]", "[closed]"]],
  supervisor: [RULES + NET, ["places", "states"], ["max_fires: 2", "max_fires: []"]],
};

for (const [kind, [text, ...slips]] of Object.entries(SLIPS)) {
  test(`the ${kind} schema refuses what the reader does`, () => {
    assert.equal(faultsOf(kind, text), null);
    for (const slip of slips) {
      assert.throws(() => loadAny(text.replace(...slip), { kind }), undefined, slip[1]);
      assert.ok(faultsOf(kind, text.replace(...slip)), slip[1]);
    }
  });
}

test("settings and cases have schemas too", () => {
  assert.equal(faultsOf("settings", "policies: { coder: { model: small, retries: 2 } }"), null);
  assert.ok(faultsOf("settings", "policies: [coder]"));
  assert.equal(faultsOf("cases", "- { input: { urgent: 1 }, expect: page, via: enter }"), null);
  assert.ok(faultsOf("cases", "- { input: { urgent: 1 }, expected: page }"));
});
