// Builds dist/: Rust to wasm, then the TypeScript around it. With --quick the wasm is left unoptimised.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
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

  // wasm-opt is the slowest step, so it is skipped when neither its input nor this script has changed.
  const stamp = join(generated, "stamp");
  const digest = createHash("sha256")
    .update(readFileSync(compiled))
    .update(readFileSync(import.meta.filename))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  rmSync(generated, { recursive: true, force: true });
  const web = ["--target", "web", "--omit-default-module-path"];
  runAside("wasm-bindgen", [compiled, ...web, "--out-dir", generated, "--out-name", "huncho"]);
  const wasm = join(generated, "huncho_bg.wasm");
  if (!quick) runAside("wasm-opt", [wasm, "-O2", "--strip-debug", "--strip-producers", "-o", wasm]);
  writeFileSync(stamp, digest);
}

async function bundle() {
  const { build } = await import("esbuild");
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const shared = {
    absWorkingDir: root,
    bundle: true,
    format: "esm",
    target: "es2022",
    outdir: dist,
    logLevel: "warning",
  };
  await build({
    ...shared,
    // The command shares the entries' chunks, so a module that it imports runs on the same wasm instance.
    entryPoints: [
      ...readdirSync(join(source, "entries")).map((name) => ({
        in: join(source, "entries", name),
        out: parse(name).name,
      })),
      { in: join(source, "cli/main.ts"), out: "huncho" },
    ],
    platform: "neutral",
    splitting: true,
    packages: "external",
    external: ["#wasm-module"],
    define: { PACKAGE_VERSION: JSON.stringify(version) },
    inject: [join(source, "wasm/finalization.ts")],
  });
  // The wasm is inlined because bundlers lose files that are read from disk. Node has a faster way to decode it.
  for (const platform of ["node", "neutral"]) {
    const entryPoints = { [`module-${platform}`]: join(source, "wasm/module.js") };
    await build({ ...shared, entryPoints, platform, loader: { ".wasm": "binary" } });
  }
}

ensurePackages();
ensureWasmTarget();
ensureWasmBindgen();
buildWasm();
rmSync(dist, { recursive: true, force: true });
await bundle();
runAside("tsc", ["-p", "."]);
cpSync(join(generated, "huncho.d.ts"), join(dist, "types/generated/huncho.d.ts"));
runAside("node", ["scripts/playground.mjs"]);
