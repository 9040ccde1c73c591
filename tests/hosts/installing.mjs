// The two ways to install that the README gives. Both build the package, through `prepare`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/toolchain.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { assertAsShown, printed, saveExample } from "./support.mjs";

function assertInstalls(source) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "package.json"), "{}");
  printed(folder, "npm", "install", "--no-audit", "--no-fund", source);
  saveExample(folder);
  assertAsShown(printed(folder, process.execPath, "example.mjs"));
  printed(folder, join(folder, "node_modules/.bin/huncho"), "--help");
}

test("from `npm pack`", () => {
  const folder = scratchFolder();
  assertInstalls(join(folder, printed(root, "npm", "pack", "--silent", "--pack-destination", folder).trim()));
});

test("from a git URL, at the last commit", () => {
  // Later runs then reuse the compiled dependencies. In the checkout's own folder, cargo would mix up the two trees.
  process.env.CARGO_TARGET_DIR = join(root, "target/clone");
  assertInstalls(`git+${pathToFileURL(root)}#${printed(root, "git", "rev-parse", "HEAD").trim()}`);
});
