// Builds dist/: Rust to wasm, then the TypeScript around it. With --quick the wasm is left unoptimised.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  ensurePackages,
  ensureWasmBindgen,
  ensureWasmTarget,
  output,
  root,
  runAside,
  WASM_TARGET,
} from "./toolchain.mjs";

const quick = process.argv.includes("--quick");
const source = join(root, "bindings/js");
const generated = join(source, "generated");
const dist = join(root, "dist");

function buildWasm() {
  const profile = quick ? "quick" : "wasm";
  runAside("cargo", ["build", "--locked", "-p", "huncho-wasm", "--target", WASM_TARGET, "--profile", profile]);
  const { target_directory } = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const compiled = join(target_directory, WASM_TARGET, profile, "huncho_wasm.wasm");

  // wasm-opt is the slowest step, so it is skipped when neither its input nor this function has changed.
  const stamp = join(generated, "stamp");
  const digest = createHash("sha256").update(readFileSync(compiled)).update(String(buildWasm)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  rmSync(generated, { recursive: true, force: true });
  mkdirSync(generated);
  const web = ["--target", "web", "--omit-default-module-path"];
  runAside("wasm-bindgen", [compiled, ...web, "--out-dir", generated, "--out-name", "huncho"]);
  // These are the declarations to publish. The web target's also declare its loader, in types that need the DOM.
  runAside("wasm-bindgen", [compiled, "--out-dir", join(generated, "published"), "--out-name", "huncho"]);
  const wasm = join(generated, "huncho_bg.wasm");
  // Sorted by name, the copies of a generic function stand together, where gzip can see that they are alike.
  // Large functions stay apart from their callers, as they are compiled one by one when first called.
  const passes = [
    "--reorder-functions-by-name",
    "-Os",
    "--one-caller-inline-max-function-size=200",
    "--strip-debug",
    "--strip-producers",
  ];
  if (!quick) runAside("wasm-opt", [wasm, ...passes, "-o", wasm]);
  writeFileSync(stamp, digest);
}

function writeDeclarations() {
  runAside("tsc", ["-p", "."]);
  const glue = readFileSync(join(generated, "published/huncho.d.ts"), "utf8");
  mkdirSync(join(dist, "types/generated"));
  writeFileSync(join(dist, "types/generated/huncho.d.ts"), `/// <reference lib="esnext.disposable" />\n${glue}`);
}

/** `require` gets the very modules that `import` does. TypeScript allows that only if the types are CommonJS too. */
function writeCommonJs() {
  const home = join(dist, "cjs");
  cpSync(join(dist, "types"), home, { recursive: true });
  writeFileSync(join(home, "package.json"), JSON.stringify({ type: "commonjs" }));
  for (const entry of readdirSync(join(source, "entries"))) {
    const name = entry.replace(/\.ts$/, ".js");
    writeFileSync(join(home, "entries", name), `module.exports = require("../../${name}");\n`);
  }
}

ensurePackages();
ensureWasmTarget();
ensureWasmBindgen();
buildWasm();
rmSync(dist, { recursive: true, force: true });
// Imported late, as esbuild may only now have been installed.
await import("./bundle.mjs");
writeDeclarations();
writeCommonJs();
runAside("node", ["scripts/playground.mjs"]);
