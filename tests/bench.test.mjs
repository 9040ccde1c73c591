import assert from "node:assert/strict";
import { test } from "node:test";
import * as root from "huncho-wasm";
import * as testing from "huncho-wasm/testing";
import rows from "../bench/rows/api.mjs";

test("every public function has a benchmark", () => {
  const timed = new Set(Object.keys(rows).map((name) => name.split(" ")[0]));
  const functions = Object.entries({ ...root, ...testing }).filter(
    ([, value]) => typeof value === "function" && !(value.prototype instanceof Error),
  );
  const untimed = functions.map(([name]) => name).filter((name) => !timed.has(name));
  // Each of these is its factory's provider, with a key from the environment.
  assert.deepEqual(untimed, ["gateway", "jev", "openai", "openrouter"]);
});
