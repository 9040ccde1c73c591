import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/toolchain.mjs";
import { blocksOf } from "../support/markdown.mjs";

/** The path of a program that this folder's package.json installs. */
export const tool = (name) => join(import.meta.dirname, "node_modules/.bin", name);

/** What a command prints. It must succeed. */
export function printed(cwd, command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: "utf8" });
  assert.equal(status, 0, error ?? stdout + stderr);
  return stdout;
}

const { code } = blocksOf(readFileSync(join(root, "README.md"), "utf8")).find(({ info }) => info === "js");
const IMPORT = /^import (.+) from (".+");$/gm;
const SHOWN = /^(.+); \/\/ => (.+)$/gm;

const imports = code.match(IMPORT).join("\n");
const requires = imports.replace(IMPORT, "const $1 = require($2);");
const example = `async function example() {
const results = [];
${code.replace(IMPORT, "").replace(SHOWN, "results.push({ actual: $1, shown: $2 });")}
return JSON.stringify(results);
}`;

/** Saves the README's first example in `folder`, in the form that each kind of host takes. */
export function saveExample(folder) {
  const files = {
    "example.mjs": `${imports}\n${example}\nexample().then(console.log);`,
    "example.cjs": `${requires}\n${example}\nexample().then(console.log);`,
    "worker.mjs": `${imports}\n${example}\nexport default { fetch: async () => new Response(await example()) };`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

/** Checks what the example printed against what the README shows. */
export function assertAsShown(output) {
  const results = JSON.parse(output);
  assert.equal(results.length, code.match(SHOWN).length);
  for (const { actual, shown } of results) assert.deepEqual(actual, shown);
}
