import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { refusal, scratchStore } from "./support.mjs";

function startWriter(options) {
  const script = join(import.meta.dirname, "writer.mjs");
  const child = spawn(process.execPath, [script, JSON.stringify(options)], { stdio: ["ignore", "pipe", "inherit"] });
  return { child, ended: once(child, "exit").then(([code, signal]) => signal ?? code) };
}

test("eight processes that each set 50 fields lose none, though they start at a dead writer's lock", async () => {
  const { root, file, stored } = scratchStore();
  assert.equal(
    await startWriter({ root, first: 999, count: 1, step: "fsyncSync", signal: "SIGKILL" }).ended,
    "SIGKILL",
  );
  const writers = Array.from({ length: 8 }, (_, i) => startWriter({ root, first: i * 50, count: 50 }).ended);
  assert.deepEqual(await Promise.all(writers), Array(8).fill(0));
  assert.deepEqual(stored().policies.t, Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`f${i}`, i])));
  assert.deepEqual(readdirSync(dirname(file)), ["policy.json"]);
});

for (const step of ["readdirSync", "fchmodSync", "writeFileSync", "fsyncSync", "renameSync", "rmdirSync"]) {
  test(`a writer killed before ${step} leaves a whole file, and the next goes on without waiting`, async () => {
    const { store, root, file, stored } = scratchStore('{"policies": {"t": {"old": 0}}}', { lockTimeoutMs: 0 });
    assert.equal(await startWriter({ root, first: 1, count: 1, step, signal: "SIGKILL" }).ended, "SIGKILL");
    await store.setField("workspace", "agent", "workers", 2);
    const t = step === "rmdirSync" ? { old: 0, f1: 1 } : { old: 0 };
    assert.deepEqual(stored().policies, { agent: { workers: 2 }, t });
    assert.deepEqual(readdirSync(dirname(file)), ["policy.json"]);
  });
}

test("a stalled writer is waited for, then overtaken, and on waking overwrites nothing", async (context) => {
  const { store, root, file, stored } = scratchStore(undefined, { lockTimeoutMs: 30 });
  const { child, ended } = startWriter({ root, first: 1, count: 1, step: "renameSync", signal: "SIGSTOP" });
  context.after(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  await assert.rejects(store.setField("workspace", "agent", "workers", 2), refusal(/another process held/));

  const [draft] = readdirSync(`${file}.lock`);
  utimesSync(join(`${file}.lock`, draft), 0, 0);
  await store.setField("workspace", "agent", "workers", 2);
  while (child.kill("SIGCONT")) await sleep(20);
  assert.equal(await ended, 0);
  assert.deepEqual(stored().policies, { agent: { workers: 2 }, t: { f1: 1 } });
});

test("writes that are not awaited land in the order of the calls", async () => {
  const { store, stored } = scratchStore();
  await Promise.allSettled([1, 0, 2, 3].map((workers) => store.setField("workspace", "agent", "workers", workers)));
  assert.equal(stored().policies.agent.workers, 3);
});
