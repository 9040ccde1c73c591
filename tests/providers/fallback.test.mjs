import assert from "node:assert/strict";
import { test } from "node:test";
import { createJev, fallback, huncho, memoryJournal } from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";
import { failureOf, KEY, REPLY, REQUEST, respond, serve } from "./support.mjs";

const jevAt = async (t, handler) => createJev({ ...(await serve(t, handler)), apiKey: KEY, retries: 0 })();
const desk = (model, journal) => huncho("desk", { model, journal }).ask(REQUEST.questions).else("wait");
const down = respond(503, "down");

test("it moves past models that cannot be reached, and the record names the one that answered", async (t) => {
  const unreachable = [await jevAt(t, down), await jevAt(t, (response) => response.destroy())];
  const [{ model }, unused, journal, told] = [scriptedModel([REPLY]), scriptedModel([REPLY]), memoryJournal(), []];
  const onUnreachable = (error, skipped) => told.push([error.message, skipped]);
  await desk(fallback([...unreachable, model, unused.model], { onUnreachable }), journal).decide("text");
  assert.deepEqual([journal.records[0].provider, journal.records[0].model], ["scripted", "scripted"]);
  assert.deepEqual(told, [
    ["jev: HTTP 503 after 1 attempt: down", unreachable[0]],
    ["jev: request failed after 1 attempt", unreachable[1]],
  ]);
  assert.equal(unused.requests.length, 0);
});

test("a later model is shown the state as it was at the call", async (t) => {
  const [state, spare] = [{ messages: ["hi"] }, scriptedModel([REPLY])];
  const pending = desk(fallback([await jevAt(t, down), spare.model])).decide(state);
  state.messages.push("the site is down");
  await pending;
  assert.deepEqual(spare.requests[0].state, { messages: ["hi"] });
  await fallback([spare.model]).evaluate({ ...REQUEST, state: { id: 5n } });
  assert.equal(spare.requests[1].state.id, 5n);
});

test("it never moves on because of a reply", async (t) => {
  const spare = scriptedModel([REPLY]);
  const replies = [
    [respond(401, "bad key"), "ProviderError"],
    [respond(200, "<html>"), "ProviderError"],
    [respond(200, { answers: { urgent: { type: "refusal" } } }), "ProviderError"],
    [respond(200, { answers: { urgent: { type: "noul", noul: 7 } } }), "AnswerError"],
  ];
  for (const [handler, name] of replies) {
    await assert.rejects(desk(fallback([await jevAt(t, handler), spare.model])).decide("text"), { name });
  }
  assert.equal(spare.requests.length, 0);
});

test("when none can be reached, the error holds each failure", async (t) => {
  const error = await failureOf(fallback([await jevAt(t, down), await jevAt(t, respond(429, ""))]).evaluate(REQUEST));
  assert.match(error.message, /^fallback: no model could be reached \(jev: HTTP 503 .*; jev: HTTP 429 /);
  assert.deepEqual([error.retryable, error.cause.errors.map(({ status }) => status)], [true, [503, 429]]);
});

test("an abort ends the chain", async (t) => {
  const [controller, spare] = [new AbortController(), scriptedModel([REPLY])];
  const model = fallback([await jevAt(t, () => controller.abort("stop")), spare.model]);
  assert.equal(await failureOf(model.evaluate({ ...REQUEST, signal: controller.signal })), "stop");
  assert.equal(spare.requests.length, 0);
});

test("a hook that fails does not cost the answer", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const model = fallback([await jevAt(t, down), scriptedModel([REPLY]).model], {
    onUnreachable: () => Promise.reject("oops"),
  });
  assert.deepEqual((await model.evaluate(REQUEST)).answers, REPLY.answers);
  assert.equal(logged.mock.callCount(), 1);
});

test("it takes a list of models and nothing else", () => {
  for (const models of [[], [createJev()], scriptedModel([REPLY]).model, undefined]) {
    assert.throws(() => fallback(models), { name: "ConfigError" });
  }
});
