// A process that imports the installed package and makes one decision, beside an empty one: `node bench/startup.mjs`.
// It needs hyperfine and a release build.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../scripts/toolchain.mjs";
import { installedPackage } from "../tests/support/tarball.mjs";

const ROUNDS = 15;
const PROGRAMS = {
  "empty.mjs": "",
  "policy.mjs": `import { policy } from "huncho-wasm";
    policy("gate").when((a) => a.risk, { enter: 0.8 }, "block").else("allow").decide({ risk: 0.9 });`,
  "huncho.mjs": `import { huncho, noul } from "huncho-wasm";
    import { scriptedModel } from "huncho-wasm/testing";
    const { model } = scriptedModel([{ answers: { urgent: { type: "noul", noul: 0.85 } } }]);
    const route = huncho("route", { model }).ask({ urgent: noul("Is it urgent?") });
    await route.when((a) => a.urgent.p, { enter: 0.8 }, "page").else("wait").decide("Checkout is down.");`,
};

const { folder } = installedPackage();
const names = Object.keys(PROGRAMS);
for (const name of names) writeFileSync(join(folder, name), PROGRAMS[name]);

// The programs take turns, so that a busy moment weighs on them all alike.
const commands = Array.from({ length: ROUNDS }, () => names.map((name) => `"${process.execPath}" ${name}`)).flat();
const settings = ["--shell=none", "--runs=2", "--style=none", "--export-json=times.json"];
run("hyperfine", [...settings, ...commands], { cwd: folder });
const { results } = JSON.parse(readFileSync(join(folder, "times.json"), "utf8"));

/** @param {string} name */
function medianMs(name) {
  const times = results.filter(({ command }) => command.endsWith(name)).flatMap((result) => result.times);
  return 1000 * times.sort((a, b) => a - b)[times.length >> 1];
}

// Node reads those certificates as it starts, which can double an empty process's time and so flatter the ratio.
console.log(`Node ${process.version}, NODE_EXTRA_CA_CERTS ${process.env.NODE_EXTRA_CA_CERTS ? "set" : "not set"}`);
for (const name of names) {
  const ms = medianMs(name);
  console.log(`${name.padEnd(12)}${ms.toFixed(1).padStart(7)} ms  ${(ms / medianMs("empty.mjs")).toFixed(2)}x`);
}
