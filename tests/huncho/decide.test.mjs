import assert from "node:assert/strict";
import { test } from "node:test";
import { choice, huncho, memoryJournal, noul, policy, replay, sha256, stableStringify } from "huncho-wasm";
import { asking, echo, pager, urgent } from "../support/desk.mjs";

/** A model that answers only when the test says so. */
function gated() {
  const calls = [];
  const evaluate = (request) =>
    new Promise((resolve) => calls.push({ ...request, answer: () => resolve(echo.evaluate(request)) }));
  return { calls, model: { ...echo, evaluate } };
}

const settled = () => new Promise(setImmediate);
const outcomes = async (built, ...calls) => {
  const found = [];
  for (const [p, options] of calls) found.push((await built.decide({ p }, options)).outcome);
  return found.join(" ");
};

test("a decision and its record have their fields, in order", async () => {
  const journal = memoryJournal();
  const route = pager({ journal });
  const decision = await route.decide({ p: 0.7 }, { previous: "page", parentId: "up" });
  const [record] = journal.records;
  assert.equal(
    Object.keys(decision).join(),
    "id,parentId,huncho,outcome,answers,raw,state,stateHash,key,via,previous,path,usage,ms,provider,model",
  );
  assert.match(record.id, /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
  assert.deepEqual(
    Object.entries(record),
    Object.entries({
      t: new Date(record.t).toISOString(),
      id: decision.id,
      parentId: "up",
      huncho: "route",
      key: "default",
      provider: "echo",
      model: "echo-1",
      stateHash: await sha256('{"p":0.7}'),
      questionsHash: await sha256(stableStringify(route.questions)),
      answers: urgent(0.7),
      outcome: "page",
      via: "hold",
      previous: "page",
      previousFrom: "caller",
      path: ["page"],
      usage: { inputTokens: 5, outputTokens: 1 },
      ms: 3,
    }),
  );
});

test("memory holds by key, forgets the key decided longest ago, and is not shared with copies", async () => {
  const [a, b, c] = ["a", "b", "c"].map((key) => ({ key }));
  const route = pager({ memory: 2 });
  assert.equal(
    await outcomes(route, [0.9, a], [0.9, b], [0.7, a], [0.9, c], [0.7, a], [0.7, b]),
    "page page page page page wait",
  );
  assert.equal(await outcomes(route.with({}), [0.7, a]), "wait");
  assert.equal(await outcomes(pager({ memory: 0 }), [0.9], [0.7]), "page wait");
  assert.equal(
    await outcomes(pager(), [0.9], [0.7, { previous: null }], [0.7, { previous: "page" }], [0.7]),
    "page wait page page",
  );
  assert.equal(await outcomes(pager(), [0.9, { key: "\ud800" }], [0.7, { key: "\ud801" }]), "page wait");
});

test("an unchanged policy replays with no change after a supplied previous, an eviction and a restart", async () => {
  const journal = memoryJournal();
  await outcomes(
    pager({ journal, memory: 1 }),
    [0.9],
    [0.7, { previous: null }],
    [0.7, { previous: "page" }],
    [0.9, { key: "b" }],
    [0.7],
    [0.9],
  );
  await outcomes(pager({ journal }), [0.7]);
  assert.equal(replay(journal.records, pager()).changed, 0);
  assert.equal(
    replay(
      journal.records.map(({ previousFrom, ...rest }) => rest),
      pager(),
    ).changed,
    3,
  );
});

test("misuse is a ConfigError", async () => {
  for (const options of [
    { memory: -1 },
    { memory: 1.5 },
    { memory: "9" },
    { model: undefined },
    { journal: "file.jsonl" },
  ]) {
    assert.throws(() => asking(options), { name: "ConfigError" });
  }
  const bare = huncho("bare", { model: echo });
  for (const call of [
    bare.decide({}),
    bare.evaluate({}),
    pager().decide({}, { key: null }),
    pager().decide({}, { previous: ["page"] }),
    pager()
      .shape(async () => ({}))
      .decide({}),
  ]) {
    await assert.rejects(call, { name: "ConfigError" });
  }
  assert.throws(() => replay([], bare), { name: "ConfigError", message: /ask\(\)/ });
  assert.throws(() => pager().branch({ page: null }).shape(String), { name: "ConfigError" });
});

test("ask keeps the shape and drops the clauses, and evaluate leaves no trace", async () => {
  const journal = memoryJournal();
  const shaped = pager({ journal }).shape((p) => ({ p }));
  await assert.rejects(shaped.ask({ other: noul("?") }).decide(0.9), { name: "PolicyError" });
  assert.deepEqual(await shaped.evaluate(0.9), {
    state: { p: 0.9 },
    answers: { urgent: { p: 0.9, yes: true } },
    raw: urgent(0.9),
    usage: { inputTokens: 5, outputTokens: 1 },
    ms: 3,
  });
  assert.equal(journal.records.length, 0);
  assert.equal((await shaped.decide(0.7)).outcome, "wait");
});

test("calls on one key run in order, past a failure, while other keys run beside them", async () => {
  const { calls, model } = gated();
  const route = pager({ model });
  const results = Promise.allSettled(
    [
      [0.9, "a"],
      [7, "a"],
      [0.7, "a"],
      [0.7, "b"],
    ].map(([p, key]) => route.decide({ p }, { key })),
  );
  await settled();
  assert.equal(calls.length, 2);
  for (const call of calls) {
    call.answer();
    await settled();
  }
  assert.deepEqual(
    (await results).map(({ value, reason }) => value?.outcome ?? reason.name),
    ["page", "AnswerError", "page", "wait"],
  );
});

test("an abort rejects at once, queued or in flight, and those behind keep their order", async () => {
  const { calls, model } = gated();
  const journal = memoryJournal();
  const route = pager({ model, journal });
  await assert.rejects(route.decide({ p: 1 }, { signal: AbortSignal.abort("early") }), (reason) => reason === "early");
  const [flying, queued] = [new AbortController(), new AbortController()];
  const [first, second, third] = [flying, queued, {}].map(({ signal }, index) =>
    route.decide({ p: index / 10 }, { signal }),
  );
  queued.abort("queued");
  await assert.rejects(second, (reason) => reason === "queued");
  assert.equal(calls.length, 1);
  flying.abort("flying");
  await assert.rejects(first, (reason) => reason === "flying");
  await settled();
  for (const call of calls) call.answer();
  await third;
  assert.deepEqual(
    journal.records.map(({ answers }) => answers),
    [urgent(0.2)],
  );
});

test("the state is hashed, and kept on request, as it was before the model call", async () => {
  const { calls, model } = gated();
  const journal = memoryJournal({ includeState: true });
  const state = { p: 0.9 };
  const pending = pager({ model, journal }).decide(state);
  state.later = true;
  calls[0].answer();
  assert.equal((await pending).stateHash, await sha256('{"p":0.9}'));
  assert.deepEqual(journal.records[0].state, { p: 0.9 });
  state.self = state;
  await assert.rejects(pager({ model }).decide(state), { message: /circular/ });
  assert.equal(calls.length, 1);
});

test("onDecision gets the very decision, and its failure is only logged", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const seen = [];
  assert.equal(await pager({ onDecision: (decision) => seen.push(decision) }).decide({ p: 1 }), seen[0]);
  await pager({ onDecision: () => assert.fail() }).decide({ p: 1 });
  await pager({ onDecision: async () => assert.fail() }).decide({ p: 1 });
  await settled();
  assert.equal(logged.mock.callCount(), 2);
});

test("outcomes may have names that objects inherit", async () => {
  const odd = asking()
    .when((a) => a.urgent.yes, "constructor")
    .else("toString")
    .branch({});
  assert.equal(await outcomes(odd, [1], [0]), "constructor toString");
});

test("a bare key, a controller for a signal and a policy for a child are refused", async () => {
  const refuses = (pending, message) => assert.rejects(pending, { name: "ConfigError", message });
  await refuses(pager().decide({ p: 0.9 }, "T-1"), /write decide\(input, \{ key \}\)/);
  await refuses(pager().decide({ p: 0.9 }, { signal: new AbortController() }), /controller\.signal/);
  await refuses(
    pager()
      .branch({ page: policy("leaf").else("x") })
      .decide({ p: 0.9 }),
    /"page" gave no/,
  );
});

test("criteria that a model would never be shown are refused", () => {
  const asks = (question) => () => huncho("desk", { model: echo }).ask({ question });
  assert.throws(asks(choice("Which?", { harmful: undefined, safe: "harmless" })), /"harmful" as undefined/);
  assert.throws(asks(noul("Is it?", { yes: "it is", no: "it is not" })), /"yes"; a noul's are named true and false/);
});
