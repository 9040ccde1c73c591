import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import pg from "pg";
import { fail, output } from "../../scripts/toolchain.mjs";
import { byKey, freePort, huncho, importExample, singleRun, start, startExample } from "./support.mjs";

const NOBODY = 65534;

async function startPostgres(t) {
  const bin = output("pg_config", ["--bindir"]) ?? fail("This test needs PostgreSQL, with pg_config on PATH.");
  const cwd = mkdtempSync(join(tmpdir(), "huncho-postgres-"));
  process.on("exit", () => rmSync(cwd, { recursive: true, force: true }));
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(cwd, user.uid, user.gid);

  const PGPORT = String(await freePort());
  Object.assign(process.env, { PGHOST: "127.0.0.1", PGPORT, PGUSER: "desk", PGDATABASE: "postgres" });
  await start(t, join(bin, "initdb"), ["-D", ".", "-U", "desk", "-A", "trust", "-N"], { cwd, ...user }).succeeded();
  const settings = ["-D", ".", "-h", "127.0.0.1", "-p", PGPORT, "-k", ""];
  const server = start(t, join(bin, "postgres"), settings, { cwd, ...user, stopSignal: "SIGINT" });
  await server.ready(() => spawnSync(join(bin, "pg_isready")).status === 0);
}

test("agents that share keys lose no hold, though one is killed", { timeout: 300_000 }, async (t) => {
  await startPostgres(t);
  await startExample(t, "postgres/enqueue.mjs").succeeded();

  const [victim, ...others] = Array.from({ length: 4 }, () => startExample(t, "postgres/agent.mjs"));
  await victim.hasPrinted(10, /./);
  await victim.stop();
  await Promise.all(others.map((agent) => agent.succeeded()));

  const db = new pg.Client();
  await db.connect();
  const { postgresJournal } = await importExample("postgres/journal.mjs");
  const records = await postgresJournal(db).read();
  await db.end();

  const steps = ({ outcome, via, previous, stateHash }) => ({ outcome, via, previous, stateHash });
  assert.deepEqual(byKey(records, steps), byKey(await singleRun(), steps));

  const { router } = await importExample("desk.mjs");
  const { n, changed } = huncho.replay(records, router());
  assert.deepEqual({ n, changed }, { n: 310, changed: 0 });

  const agentOf = ({ id }) => [victim, ...others].findIndex(({ lines }) => lines.some((line) => line.endsWith(id)));
  const handedOver = Object.values(byKey(records, (record) => record)).flatMap((list) =>
    list.filter((record, at) => record.via === "hold" && agentOf(record) !== agentOf(list[at - 1])),
  );
  t.diagnostic(`${handedOver.length} holds passed from one process to another`);
  assert.ok(handedOver.length > 0);
});
