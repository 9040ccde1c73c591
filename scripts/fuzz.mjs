// npm run fuzz -- [SECONDS] [TARGET...]: fuzzes each target in fuzz/, for ten minutes unless told otherwise.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureCargoFuzz, ensurePackages, fail, root, run } from "./toolchain.mjs";

ensurePackages();
const { seeds } = await import("../fuzz/seeds.mjs");

const words = process.argv.slice(2);
const seconds = /^\d+$/.test(words[0]) ? words.shift() : "600";
const targets = words.length > 0 ? words : Object.keys(seeds);
if (!targets.every((target) => Object.hasOwn(seeds, target))) fail(`The targets are ${Object.keys(seeds).join(", ")}.`);
ensureCargoFuzz();

for (const target of targets) {
  const corpus = join(root, "fuzz", "corpus", target);
  mkdirSync(corpus, { recursive: true });
  for (const [at, seed] of [...new Set(seeds[target])].entries()) writeFileSync(join(corpus, `seed-${at}`), seed);
  // A sanitizer needs nightly Rust, and the core has no unsafe code for one to watch.
  const options = ["--sanitizer", "none", "--codegen-units", "16"];
  run("cargo", ["fuzz", "run", ...options, target, "--", `-max_total_time=${seconds}`, "-max_len=4096", "-timeout=10"]);
}
