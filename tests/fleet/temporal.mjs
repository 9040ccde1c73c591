import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Client, Connection } from "@temporalio/client";
import { Worker } from "@temporalio/worker";
import { onPath } from "../../scripts/toolchain.mjs";
import { condaProgram } from "../support/conda.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { byKey, example, freePort, huncho, importExample, singleRun, start, startExample } from "./support.mjs";

const temporal = onPath("temporal") ?? condaProgram("temporalio-cli", "temporal");

async function startTemporal(t) {
  const port = String(await freePort());
  process.env.TEMPORAL_ADDRESS = `127.0.0.1:${port}`;
  const server = start(t, temporal, ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port]);
  await server.ready(() => spawnSync(temporal, ["operator", "namespace", "describe", "-n", "default"]).status === 0);
}

/** The client's result, when the first worker is killed in its `count`th activity and another takes over. */
async function despiteAKill(t, count, activity, ...args) {
  const first = startExample(t, "temporal/worker.mjs");
  const client = startExample(t, "temporal/client.mjs", ...args);
  await first.hasPrinted(count, activity);
  await first.stop();
  const second = startExample(t, "temporal/worker.mjs");
  const [result] = await Promise.all([client.succeeded(), second.hasPrinted(1, activity)]);
  return JSON.parse(result);
}

test("on Temporal, with a worker killed midway", { timeout: 600_000 }, async (t) => {
  await startTemporal(t);
  const path = join(scratchFolder(), "decisions.jsonl");
  const decisions = await singleRun(huncho.fileJournal(path));

  await t.test("a workflow for each key decides as a single run does", async (t) => {
    const { deadlines } = await importExample("temporal/compiled.mjs");
    const expected = byKey(decisions, ({ outcome }, earlier) => ({
      outcome,
      ...deadlines.evaluate({ outcome, earlier }).outputs,
    }));
    assert.deepEqual(await despiteAKill(t, decisions.length / 2, /^asking/, "decide"), expected);
  });

  await t.test("a replay in shards adds up to a single one", async (t) => {
    const { router } = await importExample("desk.mjs");
    const stricter = router().with({ page: { enter: 0.95 } });
    const { results: _, ...expected } = huncho.replay(await huncho.readJournal(path), stricter);
    assert.ok(expected.changed > 0);
    assert.deepEqual(await despiteAKill(t, 6, /^replaying/, "replay", path), expected);
  });

  await t.test("the sandbox also takes the package without `preloadModules`", async () => {
    const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS });
    const history = await new Client({ connection }).workflow.getHandle(decisions[0].key).fetchHistory();
    await connection.close();
    await Worker.runReplayHistory({ workflowsPath: example("temporal/workflows.mjs") }, history);
  });
});
