// Runs every example: each file in examples/, and the `js` blocks of each page as one module in an empty folder.
// A block fenced as "```yaml file=NAME" is saved there first. A line `expression; // => value` is an assertion.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { blocksOf, programOf } from "./support/markdown.mjs";
import { scratchFolder } from "./support/scratch.mjs";

const root = join(import.meta.dirname, "..");
const filesIn = (folder, ending) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

function assertRuns(file, cwd) {
  const { status, stderr } = spawnSync(process.execPath, [file], { cwd, encoding: "utf8" });
  assert.equal(status, 0, stderr);
}

for (const page of [...filesIn(".", ".md"), ...filesIn("docs", ".md")]) {
  const blocks = blocksOf(readFileSync(join(root, page), "utf8"));
  if (!blocks.some(({ info }) => info === "js")) continue;
  test(page, () => {
    const home = scratchFolder();
    const folder = join(home, "page");
    mkdirSync(join(folder, "node_modules"), { recursive: true });
    symlinkSync(root, join(folder, "node_modules/huncho-wasm"));
    symlinkSync(join(root, "node_modules"), join(home, "node_modules"));
    for (const { file, code } of blocks.filter(({ file }) => file)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), code);
    }
    writeFileSync(join(folder, "page.mjs"), programOf(blocks));
    assertRuns("page.mjs", folder);
  });
}

for (const example of filesIn("examples", ".mjs")) {
  test(example, () => assertRuns(join(root, example), scratchFolder()));
}
