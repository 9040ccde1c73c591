// Runs the named files of a folder in tests/ that has heavy tools of its own: `test-slow.mjs FOLDER NAME...`.
import { join } from "node:path";
import { root, run } from "./toolchain.mjs";

const [folder, ...names] = process.argv.slice(2);
const cwd = join(root, "tests", folder);

run("node", ["scripts/build.mjs"]);
run("npm", ["install", "--prefix", cwd, "--no-save", "--no-audit", "--no-fund"]);
// One at a time and in this order, as a test of installing rebuilds dist/.
for (const name of names) run("node", ["--test-reporter=spec", `${name}.mjs`], { cwd });
