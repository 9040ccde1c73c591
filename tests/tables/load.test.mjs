import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadTable } from "huncho-wasm";
import { loadTableFile } from "huncho-wasm/node";
import { scratchFolder } from "../support/scratch.mjs";
import { FEES, oneColumn, parcel, thrownBy } from "./support.mjs";

test("a load error gives the place, the offending text and a hint", () => {
  for (const [from, to, name, place, hint] of [
    ["tier: '", "teir: '", "DecisionTableError", "10:25 teir", /rule 1: .*did you mean "tier"/],
    ["'<= 30'", "30", "DecisionTableError", "13:14 30", /rule 2 cell 'kg'.*quote this cell: '30'/],
    ["'<= 30'", "[1..5]", "DecisionTableError", "13:14 [1..5]", /quote this cell: '\[1..5\]'/],
    ["{kg: '<= 30'}", "\n    kg: [1..5)", "DecisionTableError", "14:9 [1..5)", /quote this cell: '\[1..5\)'/],
    ["'<= 30'", "[1..5)", "DecisionTableError", "13:14 [1..5)", /quote this cell: '\[1..5\)'/],
    ["{kg: '<= 30'}", "\n    kg: >5", "DecisionTableError", "14:5 kg", /quote this cell, as in '>5'/],
    ["<= 30", "=< 30", "FeelValidationError", "13:15 =<", /write <= or >=/],
    ["<= 30", "1..5", "FeelValidationError", "13:16 ..", /needs brackets/],
    ["fee: flat", "fee: flta", "DecisionTableError", "14:15 flta", /did you mean "flat"/],
    ["annotation", "anotation", "DecisionTableError", "12:3 anotation", /did you mean "annotation"/],
    [`'"gold"'`, '"gold"', "FeelValidationError", "10:32 gold", /rule 1 cell 'tier'.*write '"gold"'/],
    ["- box.tare", "== box.tare", "FeelValidationError", "5:36 ==", /input 'kg'.*write =/],
  ]) {
    const error = thrownBy(() => loadTable(FEES.replace(from, to)));
    const { line, column, text } = error.diagnostic.location;
    assert.deepEqual([error.name, `${line}:${column} ${text}`], [name, place]);
    assert.match(error.message, hint);
  }
});

test("a file loads as Windows saves it, and its errors name it", () => {
  const path = join(scratchFolder(), "fees.dmn.yaml");
  assert.throws(() => loadTableFile(path), { name: "DecisionTableError", message: /cannot read .*fees.dmn.yaml/ });
  writeFileSync(path, `\ufeff${FEES.replaceAll("\n", "\r\n")}`);
  assert.equal(loadTableFile(path).evaluate(parcel(1, "gold")).outputs.fee, "waived");
  writeFileSync(path, FEES.replace("FIRST", "first"));
  assert.throws(() => loadTableFile(path), /fees.dmn.yaml, line 3/);
  writeFileSync(path, Buffer.from(FEES.replace("gold", "doré"), "latin1"));
  assert.throws(() => loadTableFile(path), /UTF-8/);
});

test("a literal of a million digits is rounded or refused", () => {
  const digits = "3".repeat(1_000_000);
  assert.equal(loadTable(oneColumn("x / 3", [`0.${digits}`])).evaluate({ x: 1 }).matchedRuleIndex, 1);
  const error = thrownBy(() => loadTable(oneColumn("x", [digits])));
  assert.equal(error.name, "FeelValidationError");
  assert.ok(error.message.length < 300);
});

test("nesting is limited, and chains and lists are not", () => {
  const nested = (depth) => `${"(1 + 2 * ".repeat(depth)}x${")".repeat(depth)}`;
  assert.equal(loadTable(oneColumn(nested(64), ["> 0"])).evaluate({ x: 1 }).matchedRuleIndex, 1);
  for (const source of [oneColumn(nested(65), ["-"]), oneColumn("x", ["not(".repeat(100_000)])]) {
    assert.throws(() => loadTable(source), { name: "FeelValidationError", message: /nests more than 64/ });
  }
  const many = Array.from({ length: 10_000 }, (_, at) => at + 1);
  const table = loadTable(oneColumn(many.map(() => "x").join(" + "), [`[${many}]`]));
  assert.equal(table.evaluate({ x: 0.1 }).matchedRuleIndex, 1);
});

test("deep YAML and alias bombs are refused", () => {
  const bomb = Array.from({ length: 30 }, (_, at) => `&a${at + 1} [*a${at}, *a${at}, *a${at}]`).join(", ");
  for (const value of ["[".repeat(100_000), `[&a0 x, ${bomb}]`]) {
    assert.throws(() => loadTable(oneColumn("x", ["-"]).replace("out: 1", `out: ${value}`)), {
      name: "DecisionTableError",
      message: /nest more than|aliases stand for/,
    });
  }
});

test("a table may have 1000 inputs", () => {
  const wide = (count) => {
    const names = Array.from({ length: count }, (_, at) => `c${at}`);
    return oneColumn("x", ["-"])
      .replace(/inputs: .*/, `inputs: [${names.map((name) => `{name: ${name}, expression: x, type: number}`)}]`)
      .replace('c: "-"', names.map((name) => `${name}: "> 0"`).join(", "));
  };
  const table = loadTable(`${wide(1000)}\ndefault: {out: 0}`);
  assert.equal(table.evaluate({ x: 1 }).matchedRuleIndex, 1);
  assert.equal(table.check().complete, false);
  assert.equal(loadTable(`${wide(256)}\ndefault: {out: 0}`).check().ok, true);
  assert.throws(() => loadTable(wide(1001)), /more than 1000 inputs/);
});
