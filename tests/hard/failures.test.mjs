import assert from "node:assert/strict";
import { test } from "node:test";
import { seen } from "./watch.mjs";

const { histogram, parseJournal, replay, sweep } = await import("huncho-wasm");
const { asking } = await import("../support/desk.mjs");
const { calls, decisions, journal, spoilt } = await import("./calls.mjs");

const RIGHT = ["page", "hold", 1, "waived", 1.2, "k", "CRITICAL", "trip", "small"];
/** How the generated glue fails when a value of the wrong type gets as far as that. */
const FROM_GLUE = /charCodeAt|"src" argument|null pointer|recursive use|take ownership|expected instance/;

/** The error, if there is one. */
async function attempt(call, args) {
  try {
    const result = await call(...args);
    if (!args.includes(result)) result?.[Symbol.dispose]?.();
    return undefined;
  } catch (error) {
    return error;
  }
}

/** What a failing call did to the instance, if anything. */
async function harmOf(call, args) {
  const { unwinds, handles } = seen;
  const error = await attempt(call, args);
  if (error instanceof WebAssembly.RuntimeError || FROM_GLUE.test(error?.message)) return error.message;
  if (seen.unwinds > unwinds) return "an exception went through wasm";
  return error && seen.handles > handles ? "it left wasm memory to a finalizer" : undefined;
}

test("after 100,000 mixed failing calls, the same instance decides correctly and has not grown", async () => {
  assert.deepEqual(await decisions(), RIGHT);
  const [failing, harms] = [[], []];
  for (const [name, [call, ...good]] of Object.entries(calls)) {
    assert.ifError(await attempt(call, good));
    const before = failing.length;
    for (const [args, place] of spoilt(good, name)) {
      const harm = await harmOf(call, args);
      if (harm) harms.push(`${place}: ${harm}`);
      else if (await attempt(call, args)) failing.push([call, args]);
    }
    assert(failing.length > before, `${name} never fails`);
  }
  assert.deepEqual(harms, []);

  const fail = async (times) => {
    for (let count = 0; count < times; count++) assert(await attempt(...failing[(count * 7919) % failing.length]));
  };
  // In a new order the same calls may need one more page, which is no leak.
  await fail(failing.length);
  const before = { ...seen };
  await fail(100_000);
  assert.deepEqual({ ...seen }, before);
  assert.deepEqual(await decisions(), RIGHT);
});

test("a selector that disposes of the frame under it gets a plain error", async () => {
  const options = { outcome: "page", enter: [0.5], clause: "page" };
  for (const fold of [replay, sweep, histogram]) {
    const frame = parseJournal(journal);
    const select = () => frame[Symbol.dispose]() ?? 1;
    const { unwinds } = seen;
    assert.throws(() => fold(frame, asking().when(select, { enter: 0.5 }, "page"), options), /has been disposed/);
    assert.equal(seen.unwinds, unwinds);
  }
});
