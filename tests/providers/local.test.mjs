// What needs no model. `npm run test:models` runs the classifier itself.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { scratchFolder } from "../support/scratch.mjs";
import { REQUEST, TOPIC } from "./support.mjs";

// A copy of the package, away from any node_modules that may hold the peer.
const copy = scratchFolder();
for (const name of ["package.json", "dist"]) {
  cpSync(join(import.meta.dirname, "../..", name), join(copy, name), { recursive: true });
}
const { createLocal, local } = await import(pathToFileURL(join(copy, "dist/local.js")));

test("without the peer, the first call says what to install", async () => {
  const expected = { name: "ConfigError", message: /npm install @huggingface\/transformers/ };
  await assert.rejects(local().evaluate({ state: "", questions: { topic: TOPIC } }), expected);
});

test("a bare question is refused before anything is loaded", async () => {
  const expected = { name: "ConfigError", message: /^local: question "urgent": .* add both criteria/ };
  await assert.rejects(local().evaluate(REQUEST), expected);
  assert.throws(() => createLocal({ longState: "error" }), { name: "ConfigError" });
});

test("the root entry imports no other package", async () => {
  const settings = { absWorkingDir: copy, bundle: true, write: false, metafile: true, format: "esm" };
  const { metafile } = await build({ ...settings, entryPoints: ["dist/index.js"], external: ["@*"] });
  assert.deepEqual(Object.values(metafile.outputs)[0].imports, []);
});
