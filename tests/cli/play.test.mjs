import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { NET, RULES } from "../record/support.mjs";
import { command, folder, refused, save } from "./support.mjs";

test("play serves its files until it is interrupted", async (t) => {
  const supervisor = `policy: rules.yaml\n${NET}`;
  const child = spawn(command, ["play", save("watch.yaml", supervisor)], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => child.kill());
  const closed = once(child, "close");
  const url = String(await Promise.race([once(child.stdout, "data"), closed])).trim();
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.equal(await (await fetch(`${url}files/policy`)).text(), supervisor);
  assert.equal(await (await fetch(`${url}files/named/policy`)).text(), RULES);
  assert.match(await (await fetch(url)).text(), /<html/);
  await refused(`play --port ${new URL(url).port}`, /is in use/);
  child.kill("SIGINT");
  assert.deepEqual(await closed, [0, null]);
});

test("play refuses what it cannot open", async () => {
  await refused("play gone.jsonl", /no journal file at gone.jsonl/);
  await refused("play agent.mjs", /cannot run agent.mjs/);
  await refused("play --port http", /not a count/);
});
