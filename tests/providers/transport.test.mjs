import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { createJev } from "huncho-wasm/jev";
import { failureOf, KEY, REPLY, REQUEST, respond, serve } from "./support.mjs";

const evaluate = (options, signal) => createJev({ apiKey: KEY, ...options })().evaluate({ ...REQUEST, signal });
const ok = respond(200, REPLY);
const AT_ONCE = { "retry-after": "0" };
const hang = () => {};
const startBody = (response, then, status = 200) =>
  response.writeHead(status, { "content-length": 99 }).write('{"ans', then);
const cut = (status) => (response) => startBody(response, () => response.destroy(), status);

/** The waits between attempts that all get `headers`, on a clock that skips them. */
async function waitsBetween(t, headers, retries) {
  const waits = [];
  const timers = t.mock.method(globalThis, "setTimeout", (run, ms) => {
    if (ms !== 999_999) queueMicrotask(() => run(waits.push(ms)));
  });
  const fetch = async () => new Response("", { status: 503, headers });
  await failureOf(evaluate({ fetch, retries, timeoutMs: 999_999 }));
  timers.mock.restore();
  return waits;
}

test("a 429 is retried no sooner than Retry-After says", async (t) => {
  const { url, requests } = await serve(t, respond(429, "", { "retry-after": "1" }), ok);
  const { answers, ms } = await evaluate({ url });
  assert.deepEqual(answers, REPLY.answers);
  assert(requests[1].at - requests[0].at >= 990 && ms >= 990);
  assert.deepEqual(requests[1].body, requests[0].body);
});

test("waits double up to eight seconds, less up to a quarter at random", async (t) => {
  const full = [400, 800, 1600, 3200, 6400, 8000, 8000];
  const shares = (await waitsBetween(t, {}, 7)).map((ms, i) => ms / full[i]);
  assert(shares.every((share) => share > 0.75 && share <= 1));
  assert.equal(new Set(shares).size, 7);
  assert.equal((await waitsBetween(t, {}, undefined)).length, 4);
});

test("a wait may be asked for in milliseconds, in seconds or by date, up to a minute", async (t) => {
  const waitFor = async (headers) => (await waitsBetween(t, headers, 1))[0];
  assert.equal(await waitFor({ "retry-after-ms": "25", "retry-after": "9" }), 25);
  assert.equal(await waitFor({ "retry-after": "60" }), 60_000);
  assert.equal(await waitFor({ "retry-after": "61" }), undefined);
  const untilDate = await waitFor({ "retry-after": new Date(Date.now() + 30_000).toUTCString() });
  assert(untilDate > 20_000 && untilDate <= 30_000);
  for (const useless of ["soon", "-5", "", new Date(0).toUTCString()]) {
    const wait = await waitFor({ "retry-after": useless });
    assert(wait > 300 && wait <= 400, useless);
  }
});

test("passing failures are retried, and the last one is reported", async (t) => {
  for (const status of [408, 429, 500, 502, 503, 504, 524, 529]) {
    const { url, requests } = await serve(t, respond(status, "busy", { ...AT_ONCE, "x-typesafe-request-id": "r1" }));
    const message = `jev: HTTP ${status} after 3 attempts: busy`;
    const expected = { name: "ProviderError", message, provider: "jev", retryable: true, status, requestId: "r1" };
    await assert.rejects(evaluate({ url, retries: 2 }), expected);
    assert.equal(requests.length, 3);
  }
});

test("other failures are final, and quote 300 characters of the body", async (t) => {
  for (const status of [400, 401, 402, 409, 413, 422, 501]) {
    const { url, requests } = await serve(t, respond(status, "x".repeat(400)));
    const body = "x".repeat(300);
    await assert.rejects(evaluate({ url }), { message: `jev: HTTP ${status}: ${body}`, retryable: false, body });
    assert.equal(requests.length, 1);
  }
  const error = await failureOf(evaluate({ ...(await serve(t, respond(500, ""))), retries: 0 }));
  assert.equal(error.message, "jev: HTTP 500 after 1 attempt");
  assert(!("body" in error) && !("requestId" in error));
});

for (const [stage, stall] of Object.entries({ headers: hang, body: (response) => startBody(response) })) {
  test(`a hang before the end of the ${stage} times out, frees the connection and is retried`, async (t) => {
    const { url, requests } = await serve(t, stall, stall, ok);
    const error = await failureOf(evaluate({ url, timeoutMs: 500, retries: 0 }));
    assert.deepEqual([error.message, error.retryable], ["jev: request failed after 1 attempt", true]);
    assert.equal(error.cause.name, "TimeoutError");
    await requests[0].closed;
    assert.deepEqual((await evaluate({ url, timeoutMs: 500 })).answers, REPLY.answers);
  });
}

test("a connection cut before or within the body is retried", async (t) => {
  for (const failure of [(response) => response.destroy(), cut(200)]) {
    const { url } = await serve(t, failure, failure, ok);
    await assert.rejects(evaluate({ url, retries: 0 }), { name: "ProviderError", retryable: true });
    assert.deepEqual((await evaluate({ url })).answers, REPLY.answers);
  }
});

test("a final status stays final when its body is cut", async (t) => {
  await assert.rejects(evaluate(await serve(t, cut(401))), { message: "jev: HTTP 401", retryable: false });
});

test("a whole body that is not JSON, or never ends, is not retried", async (t) => {
  const error = await failureOf(evaluate(await serve(t, respond(200, '{"answers":'))));
  assert.deepEqual([error.message, error.retryable], ['jev: HTTP 200 body is not JSON: {"answers":', false]);
  assert(error.cause instanceof SyntaxError);
  const flood = (response) => response.write(" ".repeat(2 ** 20), (failed) => failed || flood(response));
  const expected = { message: "jev: HTTP 200 body is over 16 MiB", retryable: false };
  await assert.rejects(evaluate(await serve(t, flood)), expected);
});

test("a BOM, and a character split between packets, are read", async (t) => {
  const bytes = Buffer.from(`\ufeff${JSON.stringify({ answers: { urgent: { ...REPLY.answers.urgent, note: "é" } } })}`);
  const split = bytes.indexOf("é") + 1;
  const server = await serve(t, async (response) => {
    response.write(bytes.subarray(0, split));
    response.end(await setTimeout(20, bytes.subarray(split)));
  });
  assert.equal((await evaluate(server)).answers.urgent.note, "é");
});

const reason = { why: "the user left" };

test("an abort before sending sends nothing", async (t) => {
  const { url, requests } = await serve(t, ok);
  assert.equal(await failureOf(evaluate({ url }, AbortSignal.abort(reason))), reason);
  await evaluate({ url });
  assert.equal(requests.length, 1);
});

const STAGES = {
  "in flight": hang,
  "while reading the body": (response) => startBody(response),
  "while reading a failure": (response) => startBody(response, undefined, 400),
  "while waiting to retry": respond(429, "", { "retry-after": "60" }),
};
for (const [stage, handler] of Object.entries(STAGES)) {
  // The test would time out if the abort waited for the stage to end.
  test(`an abort ${stage} rejects with its reason`, { timeout: 20_000 }, async (t) => {
    const controller = new AbortController();
    const { url, requests } = await serve(t, async (response) => {
      handler(response);
      controller.abort(await setTimeout(100, reason));
    });
    assert.equal(await failureOf(evaluate({ url, timeoutMs: Infinity }, controller.signal)), reason);
    await requests[0].closed;
    assert.equal(requests.length, 1);
  });
}

test("a fetch that ignores its signal can still be timed out and aborted", async () => {
  const fetch = () => new Promise(() => {});
  assert.equal((await failureOf(evaluate({ fetch, timeoutMs: 5, retries: 0 }))).cause.name, "TimeoutError");
  const controller = new AbortController();
  const call = failureOf(evaluate({ fetch }, controller.signal));
  controller.abort(await setImmediate(reason));
  assert.equal(await call, reason);
});

test("calls that share a signal do not pile listeners on it", async (t) => {
  const server = await serve(t, ok);
  const { signal } = new AbortController();
  const calls = Array.from({ length: 30 }, () => evaluate(server, signal));
  assert.equal(getEventListeners(signal, "abort").length, 1);
  await Promise.all(calls);
});

test("options that cannot work are refused at once", () => {
  const refused = [
    ...[-1, 1.5, Number.NaN, Infinity, "2"].map((retries) => ({ retries })),
    ...[0, -1, Number.NaN, "5"].map((timeoutMs) => ({ timeoutMs })),
    ...["", "localhost:8080", "/v1", "http://user:pass@127.0.0.1/"].map((url) => ({ url })),
  ];
  for (const options of refused) assert.throws(() => createJev(options), { name: "ConfigError" });
});
