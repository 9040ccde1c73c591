// Time and peak memory of `huncho replay` on a large journal of invented decisions with 10,000 keys, beside
// `replay(await openJournal())` on a small one: `node bench/stream.mjs [GIGABYTES]`. It needs that much free disk.
import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { loadPolicy, replay, wrapAnswers } from "huncho-wasm";
import { openJournal } from "huncho-wasm/node";
import { seeded } from "../tests/support/random.mjs";
import { scratchFolder } from "../tests/support/scratch.mjs";

const POLICY = `name: support.route
questions:
  urgent: { type: noul, instructions: Must someone act on this right now? }
  angry: { type: noul, instructions: Is the customer threatening to leave? }
  topic: { type: choice, instructions: Which team owns it?, criteria: [billing, bug, other] }
clauses:
  - { select: urgent.p, enter: 0.8, exit: 0.6, outcome: page }
  - { select: angry.p, enter: 0.9, outcome: retain }
  - { select: 'topic.p("billing")', enter: 0.5, exit: 0.4, outcome: billing }
  - { type: else, outcome: triage }
`;
const BLOCK_RECORDS = 200_000;

const [folder, random, policy] = [scratchFolder(), seeded(1), loadPolicy(POLICY)];
const path = (name) => join(folder, name);
const digest = (value) => createHash("sha256").update(String(value)).digest("hex");
const share = (of) => Math.round(random() * of * 1e4) / 1e4;
const latest = new Map();

function line(_, index) {
  const [key, billing] = [`T-${random.below(10_000)}`, share(1)];
  const probabilities = { billing, bug: Math.round((1 - billing) * 1e4) / 1e4, other: 0 };
  const choice = billing > 0.5 ? "billing" : "bug";
  const answers = {
    urgent: { type: "noul", noul: share(1) },
    angry: { type: "noul", noul: share(1) },
    topic: { type: "choice", choice, probabilities, confidence: probabilities[choice] },
  };
  const previous = latest.get(key);
  const outcome = policy.decide(wrapAnswers(answers, policy.questions), previous);
  latest.set(key, outcome);
  const origin = { t: new Date(1.8e12 + index * 731), id: randomUUID(), huncho: policy.name, key };
  const asked = { provider: "jev", model: "jev-latest", stateHash: digest(index), questionsHash: digest(-1) };
  const cost = { usage: { inputTokens: 120, outputTokens: 3 }, ms: 80 + (index % 200) };
  return `${JSON.stringify({ ...origin, ...asked, answers, outcome, via: "enter", previous, path: [outcome], ...cost })}\n`;
}

const block = Buffer.from(Array.from({ length: BLOCK_RECORDS }, line).join(""));
const packed = gzipSync(block, { level: 1 });
const blocks = Math.ceil((Number(process.argv[2] ?? 5) * 1e9) / block.length);
writeFileSync(path("route.yaml"), POLICY);
writeFileSync(path("small.jsonl"), block);
// Sampled, because the system's own peak for a child includes that of its parent.
writeFileSync(
  path("peak.mjs"),
  `let peak = 0;
setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
process.on("exit", () => console.error(peak));`,
);
for (let count = 0; count < blocks; count++) {
  appendFileSync(path("large.jsonl"), block);
  appendFileSync(path("large.jsonl.gz"), packed);
}

const report = (name, records, ms, memory = "") =>
  console.log(
    `${name.padEnd(20)} ${(ms / 1000).toFixed(1)} s  ${Math.round((ms * 1e6) / records)} ns a record  ${memory}`,
  );

function measure(name, journal, stdin = "ignore") {
  const command = join(import.meta.dirname, "../dist/huncho.js");
  const args = ["replay", path("route.yaml"), journal, "--with", "page.enter=0.9", "--json"];
  const start = performance.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", pathToFileURL(path("peak.mjs")), command, ...args],
    {
      stdio: [stdin, "pipe", "pipe"],
    },
  );
  report(name, JSON.parse(stdout).n, performance.now() - start, `${Math.round(stderr / 1e6)} MB at most`);
}

console.log(`${((blocks * block.length) / 1e9).toFixed(2)} GB, ${blocks * BLOCK_RECORDS} records`);
const times = [];
for (let turn = 0; turn < 9; turn++) {
  const start = performance.now();
  const frame = await openJournal(path("small.jsonl"));
  replay(frame, policy.with({ page: { enter: 0.9 } }));
  times.push(performance.now() - start);
  frame[Symbol.dispose]();
}
report("small, as a frame", BLOCK_RECORDS, times.sort((a, b) => a - b)[4]);
measure("file", path("large.jsonl"));
const descriptor = openSync(path("large.jsonl"), "r");
measure("standard input", "-", descriptor);
closeSync(descriptor);
measure("gzipped", path("large.jsonl.gz"));
