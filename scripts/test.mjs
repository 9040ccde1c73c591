// Runs every test: the core natively, the fixtures in a browser, and the built package on Node.
import { globSync } from "node:fs";
import { ensureWasmBindgen, fail, onPath, root, run, WASM_TARGET } from "./toolchain.mjs";

const driver = process.env.CHROMEDRIVER ?? onPath("chromedriver");
if (!driver) {
  fail(`The tests run in a browser too, and need Chromium or Chrome with its chromedriver on PATH.
  Debian: sudo apt-get install chromium chromium-driver
  macOS:  brew install --cask google-chrome chromedriver
Or set CHROMEDRIVER to the driver's path.`);
}

run("node", ["scripts/build.mjs"]);
ensureWasmBindgen();

run("cargo", ["test", "--locked", "-p", "huncho-core", "-p", "huncho-fixtures", "--features", "huncho-core/schemars"]);
run("cargo", ["test", "--locked", "-p", "huncho-fixtures", "--target", WASM_TARGET], {
  env: { ...process.env, CHROMEDRIVER: driver, WASM_BINDGEN_TEST_TIMEOUT: "120" },
});

const files = globSync("tests/**/*.test.mjs", { cwd: root, exclude: ["**/node_modules"] });
run("node", ["--test", "--test-reporter=spec", ...files]);
