// The files in types/ are compiled, not run. Each `@ts-expect-error` fails the test if its line compiles.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

const path = (relative) => join(import.meta.dirname, relative);

test("the published types accept and refuse what they should", () => {
  const { status, stdout } = spawnSync(path("../node_modules/.bin/tsc"), ["-p", path("types")], { encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
