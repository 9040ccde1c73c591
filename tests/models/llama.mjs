// The model is too small to judge anything. These tests are of the protocol, against a real server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ask, choice, fallback, huncho, memoryJournal, noul, score } from "huncho-wasm";
import { createOpenAI } from "huncho-wasm/openai";
import { ensureLlama } from "./setup.mjs";

const { server, model: weights } = ensureLlama();
const apiKey = "key-of-the-test-server";
const STATE = "I was charged twice for my subscription.";
const urgent = noul("Is this urgent?");

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = probe.address();
await once(probe.close(), "close");

const origin = `http://127.0.0.1:${port}`;
const modelWith = (options) => createOpenAI({ baseURL: `${origin}/v1`, apiKey, ...options })("smollm2");

let llama;
before(async () => {
  const args = ["--model", weights, "--host", "127.0.0.1", "--port", port, "--api-key", apiKey, "--ctx-size", 2048];
  llama = spawn(server, [...args, "--threads", 1], { stdio: "ignore" });
  while (!(await fetch(`${origin}/health`).catch(() => {}))?.ok) {
    assert.equal(llama.exitCode ?? llama.signalCode, null, "llama-server ended before it was ready");
    await setTimeout(200);
  }
});
after(() => llama.kill());

test("each kind of question gets probabilities, at the default coverage", async () => {
  const questions = {
    urgent,
    topic: choice("Which team owns it?", ["billing", "bug", "other"]),
    mood: score("How upset is the writer?", ["calm", "annoyed", "furious"]),
  };
  const { answers, usage, requestId } = await modelWith().evaluate({ state: STATE, questions });
  assert(answers.urgent.noul > 0 && answers.urgent.noul < 1);
  for (const { probabilities } of [answers.topic, answers.mood]) {
    const ps = Object.values(probabilities);
    assert(ps.every((p) => p > 0) && Math.abs(ps[0] + ps[1] + ps[2] - 1) < 1e-9, JSON.stringify(probabilities));
  }
  assert.deepEqual([usage.inputTokens > 100, usage.outputTokens, requestId.split(",").length], [true, 3, 3]);
});

test("the probability is the one in the server's own reply", async () => {
  let reply;
  async function keepingReply(url, init) {
    const response = await fetch(url, init);
    reply = await response.clone().json();
    return response;
  }
  const model = modelWith({ fetch: keepingReply, body: { max_completion_tokens: 1 } });
  const { answers } = await ask(model, STATE, { urgent });
  const listed = reply.choices[0].logprobs.content[0].top_logprobs;
  const mass = (word) =>
    listed.reduce((sum, { token, logprob }) => sum + (word.test(token) ? Math.exp(logprob) : 0), 0);
  assert(Math.abs(answers.urgent.p - mass(/^\s*yes\s*$/i) / mass(/^\s*(yes|no)\s*$/i)) < 1e-12);
});

test("too little coverage, a wrong key and a state past the context are final errors", async () => {
  const final = { name: "ProviderError", retryable: false };
  await assert.rejects(ask(modelWith({ minCoverage: 1 }), STATE, { urgent }), { ...final, message: /gave only/ });
  await assert.rejects(ask(modelWith({ apiKey: "wrong" }), STATE, { urgent }), { ...final, status: 401 });
  await assert.rejects(ask(modelWith(), "word ".repeat(5000), { urgent }), { ...final, status: 400 });
});

test("a chain falls back to the server, and the record names it", async () => {
  const down = createOpenAI({ apiKey, retries: 0, fetch: async () => new Response("", { status: 503 }) })();
  const journal = memoryJournal();
  await huncho("desk", { model: fallback([down, modelWith()]), journal })
    .ask({ urgent })
    .else("wait")
    .decide(STATE);
  assert.deepEqual([journal.records[0].provider, journal.records[0].model], ["openai", "smollm2"]);
});
