import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { createGateway, createJev, createOpenAI, createOpenRouter, huncho, memoryJournal } from "huncho-wasm";
import { failureOf, KEY, REPLY, REQUEST, replying } from "./support.mjs";

/** Even a piece of the key counts. */
const assertClean = (value) =>
  assert.doesNotMatch(inspect(value, { depth: null, showHidden: true }), /sk-test|0123456789/);

const ECHOES = {
  "an error body": () => new Response(`Bad key ${KEY}`, { status: 401, headers: { "x-request-id": KEY } }),
  "the edge of the excerpt": () => new Response(`${"x".repeat(288)}${KEY}`, { status: 503 }),
  "escaped JSON": () => new Response(JSON.stringify({ key: KEY }).replace("/", "\\/"), { status: 403 }),
  "a body that is not JSON": () => new Response(`${KEY} is not valid`),
  "a reply without answers": () => Response.json({ error: KEY, id: KEY }),
  "the ids of answers": () => Response.json({ answers: { [KEY]: {} } }),
  "a thrown message": () => Promise.reject(new Error(`could not send ${KEY}`)),
  "a thrown error's fields": (_, init) => Promise.reject(new Error("no", { cause: { request: init } })),
};

for (const [place, fetch] of Object.entries(ECHOES)) {
  test(`a key echoed in ${place} stays out of the error`, async () => {
    for (const create of [createJev, createOpenRouter, createGateway, createOpenAI]) {
      const error = await failureOf(create({ apiKey: KEY, fetch, retries: 0 })().evaluate(REQUEST));
      assert.equal(error.name, "ProviderError");
      assertClean(error);
    }
  });
}

test("a key echoed in an answer stays out of the journal", async () => {
  const fetch = replying({ answers: { urgent: { ...REPLY.answers.urgent, debug: `Bearer ${KEY}` } } });
  const [model, journal] = [createJev({ apiKey: KEY, fetch })(), memoryJournal()];
  const decision = await huncho("desk", { model, journal }).ask(REQUEST.questions).else("wait").decide("text");
  assert.equal(journal.records.length, 1);
  assertClean([decision, journal.records, model]);
});

test("a credential in a header of the caller's is hidden too", async () => {
  const fetch = ECHOES["an error body"];
  const model = createJev({ apiKey: "other", headers: { "X-Api-Key": KEY }, fetch })();
  await assert.rejects(model.evaluate(REQUEST), { message: "jev: HTTP 401: Bad key [redacted]" });
});

test("a credential in the URL's query is hidden, as it was sent and as it was read", async () => {
  for (const spelling of [KEY, encodeURIComponent(KEY), encodeURIComponent(KEY).toLowerCase()]) {
    const url = `http://model.test/v1?api-version=1&api-key=${spelling}`;
    for (const fetch of [
      (sent) => Promise.reject(new Error(`could not reach ${sent}`)),
      async (sent) => new Response(`Bad key ${new URL(sent).searchParams.get("api-key")}`, { status: 401 }),
    ]) {
      assertClean(await failureOf(createOpenAI({ baseURL: url, fetch, retries: 0 })().evaluate(REQUEST)));
      assertClean(await failureOf(createJev({ url, apiKey: "other", fetch, retries: 0 })().evaluate(REQUEST)));
    }
  }
});

test("an address under the wrong name does not send the state to the vendor", () => {
  for (const create of [createJev, createOpenRouter, createGateway])
    for (const name of ["baseURL", "baseUrl", "URL", "endpoint", "host", "apiBase"])
      assert.throws(() => create({ [name]: "http://model.test" }), { name: "ConfigError", message: /use one of url/ });
  for (const name of ["apiHost", "apiEndpoint", "apiBase", "url_prefix"])
    assert.throws(() => createJev({ [name]: "model.test:8080" }), { name: "ConfigError", message: /use one of url/ });
});

test("every provider sends the caller's headers, in any form that fetch takes", async () => {
  const pairs = [["x-team", "desk"]];
  for (const create of [createJev, createOpenRouter, createGateway, createOpenAI])
    for (const headers of [Object.fromEntries(pairs), new Headers(pairs), new Map(pairs), pairs]) {
      const fetch = replying({});
      await failureOf(create({ apiKey: KEY, fetch, headers })().evaluate(REQUEST));
      assert.equal(fetch.calls[0].headers["x-team"], "desk");
    }
});

test("a placeholder key does not garble the words that contain it", async () => {
  const fetch = async () => new Response("broken key: k", { status: 401 });
  await assert.rejects(createJev({ apiKey: "k", fetch })().evaluate(REQUEST), { body: "broken key: [redacted]" });
});

test("a key is trimmed, and one that cannot be sent is refused without being shown", async () => {
  const fetch = replying(REPLY);
  await createJev({ apiKey: `\ufeff${KEY}\r\n`, fetch })().evaluate(REQUEST);
  assert.equal(fetch.calls[0].headers.Authorization, `Bearer ${KEY}`);
  for (const options of [
    { apiKey: `${KEY}\nmore` },
    { apiKey: `${KEY}…` },
    { apiKey: "k", headers: { a: `${KEY}\nb` } },
  ]) {
    const error = await failureOf(Promise.resolve().then(() => createJev({ ...options, fetch })()));
    assert.equal(error.name, "ConfigError");
    assertClean(error);
  }
});

test("a key is not passed on however deep in an error it lies", async () => {
  for (const depth of [9, 40]) {
    let cause = { authorization: KEY };
    for (let level = 0; level < depth; level++) cause = { cause };
    const fetch = () => Promise.reject(new Error("refused", { cause }));
    assertClean(await failureOf(createJev({ apiKey: KEY, fetch, retries: 0 })().evaluate(REQUEST)));
  }
});
