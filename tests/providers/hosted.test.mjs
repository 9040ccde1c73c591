import assert from "node:assert/strict";
import { test } from "node:test";
import { choice, createGateway, createJev, createOpenRouter, noul, score } from "huncho-wasm";
import { failureOf, KEY, REPLY, REQUEST, replying, SEVERITY, setEnv, TOPIC } from "./support.mjs";

const GATEWAY_REPLY = { answers: { urgent: { type: "boolean", probability: 0.9 } } };
const call = (create, fetch, request = REQUEST, options) =>
  create({ apiKey: KEY, fetch, ...options })().evaluate(request);
const answerTo = async (create, q, answer, rest) =>
  (await call(create, replying({ answers: { q: answer }, ...rest }), { state: "", questions: { q } })).answers.q;

const root = await import("huncho-wasm");
const VENDORS = [
  ["jev", "createJev", "TYPESAFE_API_KEY", "https://api.typesafe.ai/v1/systemone", "jev-latest", REPLY],
  [
    "openrouter",
    "createOpenRouter",
    "OPENROUTER_API_KEY",
    "https://openrouter.ai/api/alpha/decisions",
    "~typesafe/jev-latest",
    REPLY,
  ],
  [
    "gateway",
    "createGateway",
    "AI_GATEWAY_API_KEY",
    "https://ai-gateway.vercel.sh/v4/ai/decision-model",
    "typesafe-ai/jev",
    GATEWAY_REPLY,
  ],
];

for (const [name, factory, variable, url, model, reply] of VENDORS) {
  test(`${name} has its defaults, and looks for its key until it finds one`, async (t) => {
    const entry = await import(`huncho-wasm/${name}`);
    assert.equal(entry[name], root[name]);
    assert.deepEqual([entry[name].name, entry[name].defaultModel], [name, model]);

    const fetch = replying(reply);
    const provider = entry[factory]({ apiKey: "", fetch });
    setEnv(t, variable, "");
    assert.throws(provider, { name: "ConfigError", message: `${name}: set ${variable} or pass apiKey to ${factory}` });
    process.env[variable] = KEY;
    provider();
    process.env[variable] = "a later key";
    const { ms, ...result } = await provider().evaluate(REQUEST);
    assert.deepEqual(result, { provider: name, model, ...REPLY, usage: { inputTokens: 0, outputTokens: 0 } });
    assert.deepEqual([fetch.calls[0].url, fetch.calls[0].headers.Authorization], [url, `Bearer ${KEY}`]);
  });

  test(`${name} refuses what Jev would, without a call`, async () => {
    const fetch = replying(reply);
    const labels = (count) => Array.from({ length: count }, (_, i) => `label${i}`);
    const words = (count) => "word ".repeat(count);
    const refused = [
      [{}, /at least one question/],
      [{ q: choice("", labels(256)) }, /"q": it has 256 options/],
      [{ q: score("", labels(11)) }, /"q": it has 11 levels/],
      [{ q: score("", ["low", null]) }, /"q": level 1 is null/],
      [{ q: noul(words(3000)) }, /"q": .* 32k tokens/, { log: words(30_000) }],
      [{ a: noul(words(25_000)), b: noul(words(25_000)), c: noul(words(25_000)) }, /64k tokens/],
    ];
    for (const [questions, message, state = ""] of refused) {
      await assert.rejects(call(root[factory], fetch, { state, questions }), { name: "ConfigError", message });
    }
    assert.equal(fetch.calls.length, 0);
    const questions = { a: choice("", labels(255)), b: score("", labels(10)) };
    await failureOf(call(root[factory], fetch, { state: words(31_000), questions }));
    assert.equal(fetch.calls.length, 1);
  });

  test(`${name} takes no reply that lacks an answer or adds one`, async () => {
    for (const json of [null, [], {}, { answers: [] }, { answers: "none" }]) {
      const expected = { message: `${name}: response has no answers`, retryable: false, body: JSON.stringify(json) };
      await assert.rejects(call(root[factory], replying(json)), expected);
    }
    const faults = [
      [{}, '"urgent" is missing'],
      [{ urgent: null }, '"urgent" is missing'],
      [{ urgent: { type: "refusal" } }, '"urgent" is a refusal'],
      [{ ...reply.answers, more: {} }, '"more" was not asked for'],
    ];
    for (const [answers, fault] of faults) {
      const { message, body, cause } = await failureOf(call(root[factory], replying({ answers })));
      assert.equal(message, `${name}: response answers do not match questions`);
      assert.deepEqual([body, cause.message], [JSON.stringify(answers), `the answer to ${fault}`]);
    }
  });

  test(`${name} treats __proto__ as an id like any other`, async () => {
    const only = (value) => Object.fromEntries([["__proto__", value]]);
    const fetch = replying({ answers: only(reply.answers.urgent) });
    const { answers } = await call(root[factory], fetch, { state: "", questions: only(noul("?")) });
    assert.deepEqual(answers, only(REPLY.answers.urgent));
    assert.deepEqual(Object.keys(fetch.calls[0].body.questions), ["__proto__"]);
  });
}

test("the global fetch is looked up at each call", async (t) => {
  const model = createJev({ apiKey: KEY, url: "http://127.0.0.1:9/unused" })();
  t.mock.method(globalThis, "fetch", replying(REPLY));
  assert.deepEqual((await model.evaluate(REQUEST)).answers, REPLY.answers);
});

test("a caller's headers lose to the provider's however they are spelt, except for the content type", async () => {
  const fetch = replying(GATEWAY_REPLY);
  const headers = { authorization: "mine", "AI-MODEL-ID": "mine", "content-type": "text/json", "X-Team": "desk" };
  await call(createGateway, fetch, REQUEST, { headers });
  assert.deepEqual(fetch.calls[0].headers, {
    "content-type": "text/json",
    "X-Team": "desk",
    Authorization: `Bearer ${KEY}`,
    "Ai-Gateway-Protocol-Version": "0.0.1",
    "Ai-Gateway-Auth-Method": "api-key",
    "Ai-Decision-Model-Specification-Version": "4",
    "Ai-Model-Id": "typesafe-ai/jev",
  });
});

test("each vendor's own request id comes first", async () => {
  const headers = { "x-request-id": "generic", "x-typesafe-request-id": "typesafe", "x-vercel-id": "vercel" };
  const idOf = async (create, reply) => (await call(create, replying(reply, { headers }))).requestId;
  assert.equal(await idOf(createJev, REPLY), "typesafe");
  assert.equal(await idOf(createGateway, GATEWAY_REPLY), "vercel");
  assert.equal(await idOf(createOpenRouter, { ...REPLY, id: "gen-1" }), "gen-1");
  assert.equal(await idOf(createOpenRouter, REPLY), "generic");
});

test("answers keep their extra fields and follow the questions' order; a bad token count is 0", async () => {
  const answer = { type: "noul", noul: 0.5, extra: [1] };
  const fetch = replying({ answers: { b: answer, a: answer }, usage: { input_tokens: 7, output_tokens: "3" } });
  const { answers, usage } = await call(createJev, fetch, { state: "", questions: { a: noul("?"), b: noul("?") } });
  assert.deepEqual(Object.entries(answers), Object.entries({ a: answer, b: answer }));
  assert.deepEqual(usage, { inputTokens: 7, outputTokens: 0 });
});

const CHOSEN = { type: "choice", choice: "bug", probabilities: { billing: 0.25, bug: 0.75 } };
const SCORED = { type: "score", score: 0.75, probabilities: { 0: 0.25, 1: 0.75 } };

test("a partial answer is refused, and no probability is made up", async () => {
  const partial = [
    [noul("?"), { type: "noul" }],
    [noul("?"), { type: "boolean", probability: "0.9" }],
    [TOPIC, { ...SCORED, confidence: 1 }],
    [TOPIC, { type: "choice", choice: "bug", confidence: 1 }],
    [TOPIC, { ...CHOSEN, choice: 1, confidence: 1 }],
    [TOPIC, { ...CHOSEN, probabilities: {} }],
    [TOPIC, { ...CHOSEN, probabilities: { billing: null, bug: 1 } }],
    [SEVERITY, { ...SCORED, score: null, confidence: 1 }],
  ];
  for (const create of [createJev, createOpenRouter, createGateway]) {
    for (const [question, answer] of partial)
      await assert.rejects(answerTo(create, question, answer), { name: "ProviderError" });
  }
});

test("openrouter works out a missing confidence, which jev always states", async () => {
  assert.deepEqual(await answerTo(createOpenRouter, TOPIC, CHOSEN), { ...CHOSEN, confidence: 0.5 });
  assert.equal((await answerTo(createOpenRouter, SEVERITY, { ...SCORED, confidence: 0 })).confidence, 0);
  await assert.rejects(answerTo(createJev, TOPIC, CHOSEN), { name: "ProviderError" });
});

test("openrouter sends attribution only when there is some, and wants both criteria or neither", async () => {
  const fetch = replying(REPLY);
  await call(createOpenRouter, fetch, REQUEST, { referer: "", title: "Desk" });
  const { Authorization, "Content-Type": _, ...attribution } = fetch.calls[0].headers;
  assert.deepEqual(attribution, { "X-Title": "Desk", "X-OpenRouter-Title": "Desk" });
  const oneSided = answerTo(createOpenRouter, noul("?", { true: "Now" }), REPLY.answers.urgent);
  await assert.rejects(oneSided, { name: "ConfigError", message: /"q": give both criteria/ });
});

test("the gateway sends the state in parts, or whole on its evaluation route", async () => {
  const fetch = replying(GATEWAY_REPLY);
  await call(createGateway, fetch);
  await call(createGateway, fetch, { ...REQUEST, state: [1] });
  await call(createGateway, fetch, REQUEST, { url: "https://proxy.test/evaluation-model" });
  const questions = { urgent: { type: "boolean", instructions: "Is it urgent?" } };
  assert.deepEqual(
    fetch.calls.map(({ body }) => body),
    [
      { stateParts: [{ type: "text", text: REQUEST.state }], questions },
      { stateParts: [{ type: "json", value: [1] }], questions },
      { state: REQUEST.state, questions },
    ],
  );
  assert.equal(fetch.calls[2].headers["Ai-Evaluation-Model-Specification-Version"], "4");
});

test("the gateway's answers are rebuilt, and must keep to the options", async () => {
  const stated = { providerMetadata: { typesafe: { confidence: { q: 0.3 } } } };
  assert.deepEqual(await answerTo(createGateway, TOPIC, { ...CHOSEN, extra: 1 }, stated), {
    ...CHOSEN,
    confidence: 0.3,
  });
  const legend = { 0: "low", 1: '{"level":"high"}' };
  assert.deepEqual(await answerTo(createGateway, SEVERITY, SCORED), { ...SCORED, confidence: 0.5, legend });
  for (const [question, answer] of [
    [TOPIC, { ...CHOSEN, choice: "constructor" }],
    [TOPIC, { ...CHOSEN, probabilities: { bug: 1 } }],
    [TOPIC, { ...CHOSEN, probabilities: { billing: 0, bug: 1, sales: 0 } }],
    [SEVERITY, { ...SCORED, score: 1.01 }],
  ]) {
    await assert.rejects(answerTo(createGateway, question, answer), { name: "ProviderError" });
  }
});

test("the gateway retries a 409", async () => {
  const fetch = replying({}, { status: 409, headers: { "retry-after": "0" } });
  await assert.rejects(call(createGateway, fetch), { message: "gateway: HTTP 409 after 5 attempts: {}" });
});

test("options in the wrong place are refused, not sent as a model's name or ignored", () => {
  assert.throws(() => createJev({ apiKey: KEY })({ apiKey: KEY }), { name: "ConfigError", message: /id is an object/ });
  assert.throws(() => createJev({ model: "jev-1.13" }), /no option "model"; use one of .*defaultModel/);
  for (const options of [
    { server: "http://127.0.0.1" },
    { jevBase: "http://127.0.0.1" },
    "http://127.0.0.1",
    new URL("http://127.0.0.1"),
  ])
    for (const create of [createJev, createOpenRouter, createGateway])
      assert.throws(() => create(options), /use one of url/);
  assert.equal(createJev({ security: "high", database: "main", sessionTimeout: 5, model: undefined }).name, "jev");
  assert.throws(() => createJev({ fetch: "node-fetch" }), /fetch must be a function/);
});
