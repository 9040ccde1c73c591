// Runs each fixtures/<kind>/*.json through the package, with the runner tests/fixtures/<kind>.js.
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as lib from "huncho-wasm";

const home = new URL("../fixtures/", import.meta.url);

for (const { name: kind } of readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
  const { default: run } = await import(`./fixtures/${kind}.js`);
  for (const file of readdirSync(new URL(kind, home)).filter((name) => name.endsWith(".json"))) {
    test(`${kind}/${file}`, () => run(lib, JSON.parse(readFileSync(new URL(`${kind}/${file}`, home), "utf8"))));
  }
}
