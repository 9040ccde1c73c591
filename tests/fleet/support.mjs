import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/toolchain.mjs";
import { installedPackage } from "../support/tarball.mjs";

// The examples run as a user's copy would: in a project that has installed the tarball.
const { folder } = installedPackage();
cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
for (const name of ["pg", "@temporalio"]) {
  symlinkSync(join(import.meta.dirname, "node_modules", name), join(folder, "node_modules", name));
}

export const example = (name) => join(folder, "examples/fleet", name);
export const importExample = (name) => import(pathToFileURL(example(name)));
export const huncho = await import(pathToFileURL(join(folder, "node_modules/huncho-wasm/dist/index.js")));

/** Decides every message in this one process: what a fleet must agree with. */
export async function singleRun(journal) {
  const { messages, router } = await importExample("desk.mjs");
  const route = router(journal);
  const decisions = [];
  for (const { key, text } of messages) decisions.push(await route.decide(text, { key }));
  assert.ok(decisions.filter(({ via }) => via === "hold").length > 5);
  return decisions;
}

/** For each key, what `pick` takes from its decisions, in order. */
export function byKey(decisions, pick) {
  const lists = {};
  for (const decision of decisions) {
    lists[decision.key] ??= [];
    lists[decision.key].push(pick(decision, lists[decision.key].length));
  }
  return lists;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a process, which ends with the test `t` at the latest. `lines` grows as it prints. */
export function start(t, command, args, { stopSignal = "SIGKILL", ...options } = {}) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const [lines, errors, closed] = [[], [], once(child, "close")];
  const reader = createInterface(child.stdout).on("line", (line) => lines.push(line));
  child.stderr.on("data", (chunk) => errors.push(chunk));
  const assertRunning = () => assert.equal(child.exitCode, null, errors.join(""));
  async function stop() {
    child.kill(stopSignal);
    await closed;
  }
  t.after(stop);
  return {
    lines,
    stop,
    async succeeded() {
      assert.equal((await closed)[0], 0, errors.join(""));
      return lines.join("\n");
    },
    async hasPrinted(count, pattern) {
      while (lines.filter((line) => pattern.test(line)).length < count) {
        assertRunning();
        await Promise.race([once(reader, "line", { signal: t.signal }), closed]);
      }
    },
    /** Waits until `isReady` says so. */
    async ready(isReady) {
      while (!isReady()) {
        assertRunning();
        await sleep(200, undefined, { signal: t.signal });
      }
    },
  };
}

export const startExample = (t, name, ...args) => start(t, process.execPath, [example(name), ...args]);
