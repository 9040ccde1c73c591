import assert from "node:assert/strict";
import { test } from "node:test";
import { fillMemory } from "./watch.mjs";

const { parseJournal, replay, sha256 } = await import("huncho-wasm");
const { jsonLines, pager, record } = await import("../support/desk.mjs");

const journal = (length) => jsonLines(Array.from({ length }, (_, at) => record(`key ${at}`, 0.9, "wait")));

test("addresses above 2 GiB work, and running out of wasm memory is an error that leaves the package working", async () => {
  fillMemory(24 << 20);
  const [text, frames] = [journal(20_000), []];
  assert.throws(() => {
    for (;;) frames.push(parseJournal(text));
  }, /wasm memory is full/);
  await assert.rejects(sha256("x".repeat(20 << 20)), /does not fit in memory/);
  for (const frame of frames.splice(1)) frame[Symbol.dispose]();
  const { changed, results } = replay(frames[0], pager());
  assert.deepEqual([changed, results.at(-1).record.key], [20_000, "key 19999"]);
  assert.equal((await pager().decide({ p: 0.9 })).outcome, "page");
});
