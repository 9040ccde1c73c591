// Finds the tools that building and testing need, and installs those that are missing.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "..");
export const WASM_TARGET = "wasm32-unknown-unknown";

/** @param {string} folder */
function searchFirst(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

searchFirst(join(root, "node_modules", ".bin"));

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a command in the project's root, and ends this process if it fails.
 * @param {string} command @param {string[]} args @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) fail(`${[command, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}`);
}

/** As `run`, with the output on stderr: `npm pack` prints its own result on stdout. @type {typeof run} */
export const runAside = (command, args, options) => run(command, args, { stdio: ["ignore", 2, 2], ...options });

/** What a command prints, or undefined if it fails. @param {string} command @param {string[]} args */
export function output(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

export function ensurePackages() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  if (Object.keys(devDependencies).every((name) => existsSync(join(root, "node_modules", name)))) return;
  // Without --ignore-scripts, `prepare` would start this build a second time.
  runAside("npm", ["install", "--no-save", "--ignore-scripts", "--include=dev", "--no-dry-run"]);
}

export function ensureWasmTarget() {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (libraries === undefined) fail("Building needs Rust. Install it with rustup, then run this again.");
  if (!existsSync(libraries)) runAside("rustup", ["target", "add", WASM_TARGET]);
}

/** Where a tool is kept between checkouts. @param {string} name */
export const cacheOf = (name) => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "huncho-wasm", name);

/** The CLI must be the very version of the crate. It takes minutes to build, so it is kept outside the checkout. */
export function ensureWasmBindgen() {
  const [, version] = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"));
  const home = cacheOf(`wasm-bindgen-${version}`);
  searchFirst(join(home, "bin"));
  if (output("wasm-bindgen", ["--version"])?.split(" ")[1] === version) return;
  runAside("cargo", ["install", "wasm-bindgen-cli", "--locked", "--version", version, "--root", home]);
}

export function ensureCargoFuzz() {
  const home = cacheOf("cargo-fuzz");
  searchFirst(join(home, "bin"));
  if (output("cargo", ["fuzz", "--version"])) return;
  runAside("cargo", ["install", "cargo-fuzz", "--locked", "--debug", "--root", home]);
}

/** The first of `names` on PATH. @param {...string} names @returns {string | undefined} */
export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}
