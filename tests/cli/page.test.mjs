// Runs the `console` blocks of the command's page, and compares what each prints with what the page shows.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { blocksOf } from "../support/markdown.mjs";
import { command, folder, save } from "./support.mjs";

const blocks = blocksOf(readFileSync(new URL("../../docs/command.md", import.meta.url), "utf8"));
for (const { file, code } of blocks) if (file) save(file, code);

const env = { ...process.env, NO_COLOR: "1", PATH: dirname(command) + delimiter + process.env.PATH };

for (const { code } of blocks.filter(({ info }) => info === "console")) {
  const script = [...code.matchAll(/^\$ (.+)$/gm)].map(([, line]) => line).join("; ");
  test(script, () => {
    const { stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: folder, encoding: "utf8", env });
    assert.equal(stdout + stderr, code.replace(/^\$ .+\n/gm, ""));
  });
}
