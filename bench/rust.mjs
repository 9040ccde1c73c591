// Times huncho-core natively, on the inputs of the other benchmarks: `npm run bench:rust -- [FILTER...]`.
import { run } from "../scripts/toolchain.mjs";
import { writeInputs } from "./support/inputs.mjs";

const env = { ...process.env, HUNCHO_BENCH_INPUTS: writeInputs() };
run("cargo", ["bench", "--locked", "-p", "huncho-bench", "--", "--max-time", "0.25", ...process.argv.slice(2)], {
  env,
});
