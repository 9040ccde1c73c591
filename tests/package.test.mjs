import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { blocksOf, programOf } from "./support/markdown.mjs";
import { installedPackage } from "./support/tarball.mjs";

const at = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), "utf8");

test("the README's first example runs from the installed tarball", () => {
  const { folder } = installedPackage();
  writeFileSync(join(folder, "first.mjs"), programOf(blocksOf(read("README.md")).slice(0, 1)));
  const { status, stderr } = spawnSync(process.execPath, ["first.mjs"], { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stderr);
});

test("the wasm is within its budget", () => {
  const { length } = gzipSync(readFileSync(at("dist/huncho.wasm")));
  assert(length <= 650_000, `it gzips to ${length} bytes`);
});

test("the API page names every export", async () => {
  const entries = Object.keys(JSON.parse(read("package.json")).exports).filter(
    (entry) => !entry.endsWith(".json") && !entry.includes("*"),
  );
  const names = (await Promise.all(entries.map((entry) => import(`huncho-wasm${entry.slice(1)}`)))).flatMap(
    Object.keys,
  );
  assert.deepEqual(
    names.filter((name) => !read("docs/api.md").includes(`\`${name}\``)),
    [],
  );
});

test("every link between pages leads to a file", () => {
  const pages = [
    "README.md",
    "CONTRIBUTING.md",
    ...readdirSync(at("docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const links = pages.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:|#)([^)#\s]+)/g), ([, link]) => new URL(link, at(page))),
  );
  assert.deepEqual(links.filter((link) => !existsSync(link)).map(String), []);
});
