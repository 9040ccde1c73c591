// Time and peak memory on large inputs: `node bench/scale.mjs [JOB...]`. Each job runs in a process of its own.
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { fileLabels, openJournal, replay, sweep } from "huncho-wasm";
import { grid, journalOf, route } from "./support/desk.mjs";

const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

const JOBS = {
  replay: {
    prepare: () => journalOf(3_400_000),
    async run({ path }) {
      const frame = await openJournal(path);
      const [{ n }] = [0.85, 0.9, 0.95].map((enter) => replay(frame, route().with({ page: { enter } })));
      return `${n} records, ${megabytes(statSync(path).size)}, replayed three times`;
    },
  },
  sweep: {
    prepare: () => journalOf(1_000_000, { labelled: true }),
    async run({ path, labels }) {
      const { rows, certainty } = await sweep(await openJournal(path), route(), {
        outcome: "page",
        enter: grid,
        exit: grid,
        labels: fileLabels(labels),
      });
      return `${certainty.labelled} labelled records, ${rows.length} pairs, from files`;
    },
  },
  keys: {
    prepare: () => ({}),
    async run() {
      const [built, sizes] = [route(), []];
      for (let n = 1; n <= 10_000_000; n++) {
        await built.decide({ n }, { key: `T-${n}` });
        if (n % 2_000_000 === 0) sizes.push(megabytes(process.memoryUsage.rss()));
      }
      return `10,000,000 decisions on distinct keys, memory after each fifth: ${sizes.join(", ")}`;
    },
  },
};

const [first, name, input] = process.argv.slice(2);
if (first === "--run") {
  const start = performance.now();
  const what = await JOBS[name].run(JSON.parse(input));
  console.log(
    `${name}: ${what}; ${((performance.now() - start) / 1000).toFixed(1)} s, peak ${megabytes(process.resourceUsage().maxRSS * 1024)}`,
  );
} else {
  for (const job of first ? process.argv.slice(2) : Object.keys(JOBS)) {
    const files = JOBS[job].prepare();
    // A shell starts it afresh: a process forked from this one would inherit its peak.
    process.exitCode ||= spawnSync(
      "sh",
      ["-c", '"$@"; exit $?', "sh", process.execPath, import.meta.filename, "--run", job, JSON.stringify(files)],
      { stdio: "inherit" },
    ).status;
    for (const path of Object.values(files)) rmSync(path, { force: true });
  }
}
