// Each subcommand as a whole process, on a small and a large input. `--help` is what starting one costs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { facts, fileOf, INPUTS } from "../support/inputs.mjs";

const command = join(import.meta.dirname, "../../dist/huncho.js");
const evidence = (n) => [fileOf("policy", 3), fileOf("journal", n), "--labels", fileOf("labels", n)];

/** By row: the kind of input that gives the two sizes, the arguments after the subcommand, and the exit code. */
const RUNS = {
  replay: ["journal", (n) => [fileOf("policy", 3), fileOf("journal", n), "--with", "page.enter=0.9"]],
  sweep: ["journal", (n) => [...evidence(n), "--outcome", "page", "--exit", "0.05:0.95:0.05"]],
  calibrate: ["journal", (n) => [...evidence(n), "--question", "urgent"]],
  eval: ["table", (n) => [fileOf("table", n), JSON.stringify(facts), "--explain"]],
  check: ["table", (n) => [fileOf("table", n)]],
  "check-policy": ["policy", (n) => [fileOf("policy", n)]],
  diff: ["table", (n) => [fileOf("table", n - 1), fileOf("table", n)], 1],
  "diff-policy": ["policy", (n) => [fileOf("policy", n), fileOf("policy", n + (n > 3 ? -2 : 1))], 1],
  test: ["cases", (n) => [fileOf("table", 4), fileOf("cases", n)]],
  types: ["policy", (n) => [fileOf("policy", n)]],
  // It is stopped once it says where it listens.
  play: ["journal", evidence, "serves"],
};

async function run(args, ending = 0) {
  const child = spawn(process.execPath, [command, ...args], { stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.on("data", () => ending === "serves" && child.kill());
  const [errors, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  assert(
    ending === "serves" ? child.killed : code === ending,
    `huncho ${args.join(" ")} ended with ${code}: ${errors}`,
  );
}

const rowOf = (args, ending) => ({ n: 1, budgetMs: 0, ours: () => run(args, ending) });

export default {
  "huncho-help": () => rowOf(["--help"]),
  ...Object.fromEntries(
    Object.entries(RUNS).flatMap(([name, [kind, argsFor, ending]]) =>
      INPUTS[kind]
        .slice(0, 2)
        .map((n) => [`huncho-${name} ${n}`, () => rowOf([name.split("-")[0], ...argsFor(n)], ending)]),
    ),
  ),
};
