import assert from "node:assert/strict";
import { once } from "node:events";
import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../support/scratch.mjs";
import { ensureClassifier, hubCache, projectWithTransformers } from "./setup.mjs";

const modelDir = ensureClassifier();
const load = projectWithTransformers();
const { ask, choice, noul, score } = await load("huncho-wasm");
const { createLocal } = await load("huncho-wasm/local");
const model = createLocal({ modelDir })();

const read = (name) => readFileSync(new URL(`../../examples/data/${name}`, import.meta.url), "utf8");
const questions = JSON.parse(read("questions.json"));
const topic = choice("", ["billing", "gardening"]);
const FILLER = "We met on Tuesday and then again on Thursday. ";

test("the stored ticket answers are what the model gives", async () => {
  for (const { text, answers: stored } of read("tickets.jsonl").split("\n", 20).map(JSON.parse)) {
    const { answers } = await ask(model, text, questions);
    // Quantised arithmetic differs a little between processors.
    assert(Math.abs(answers.urgent.p - stored.urgent.noul) < 0.15, text);
    assert(Math.abs(answers.topic.p("billing") - stored.topic.probabilities.billing) < 0.15, text);
  }
});

test("each kind of question follows the text", async () => {
  const asked = {
    angry: noul("", { true: "The writer is angry.", false: "The writer is pleased." }),
    mood: score("", ["The writer is pleased.", "The writer is annoyed.", "The writer is furious."]),
    topic,
  };
  const cross = await ask(model, "You charged my card twice AGAIN. This is a disgrace!", asked);
  const glad = await ask(model, { message: "Thank you, the roses I planted are blooming beautifully." }, asked);
  assert(cross.answers.angry.p > 0.8 && glad.answers.angry.p < 0.2);
  assert.deepEqual([cross.answers.mood.level > 0, glad.answers.mood.level], [true, 0]);
  assert.deepEqual([cross.answers.topic.choice, glad.answers.topic.choice], ["billing", "gardening"]);
  assert.deepEqual([cross.provider, cross.usage.inputTokens > 0], ["local", true]);
});

test("a long state keeps its start, its end and the hypothesis", async () => {
  const bill = "Please refund the charge on my invoice, the bill is wrong. ".repeat(5);
  const garden = "I planted roses and tomatoes in my garden and watered the lawn. ".repeat(5);
  for (const [state, expected] of [
    [bill + FILLER.repeat(100), "billing"],
    [FILLER.repeat(200_000) + garden, "gardening"],
  ]) {
    const { answers, usage } = await ask(model, state, { topic });
    assert(answers.topic.is(expected, 0.8), JSON.stringify(answers));
    assert(usage.inputTokens > 1000 && usage.inputTokens <= 2 * 512);
  }
});

test("a long state can be refused, and criteria that fill the window are", async () => {
  const strict = createLocal({ modelDir, longState: "refuse" })();
  await ask(strict, FILLER.repeat(40), { topic });
  await assert.rejects(ask(strict, FILLER.repeat(60), { topic }), { name: "ProviderError", message: /is longer than/ });
  const wordy = noul("", { true: FILLER.repeat(60), false: "No." });
  await assert.rejects(ask(model, "text", { wordy }), { name: "ConfigError", message: /no room for the state/ });
});

test("the model's own markers are plain text in a state", async () => {
  const [marked, spaced] = [await ask(model, "a [SEP] b", { topic }), await ask(model, "a [ SEP] b", { topic })];
  assert.deepEqual(marked.raw, spaced.raw);
});

test("an abort ends a call between hypotheses", async () => {
  const wide = choice(
    "",
    Array.from({ length: 200 }, (_, i) => `subject ${i}`),
  );
  const call = ask(model, FILLER.repeat(50), { wide }, { signal: AbortSignal.timeout(50) });
  await assert.rejects(call, { name: "TimeoutError" });
});

test("a model that is not in the folder is a final error", async () => {
  const expected = { name: "ProviderError", retryable: false, message: /^local: nobody\/nothing could not be loaded/ };
  await assert.rejects(ask(createLocal({ modelDir })("nobody/nothing"), "text", { topic }), expected);
});

test("an embedding model loads from the hub by name, and tells subjects apart", async () => {
  const embedder = createLocal({ cacheDir: hubCache })("Xenova/all-MiniLM-L6-v2");
  const chosen = async (state) => (await ask(embedder, state, { topic })).answers.topic;
  assert((await chosen("My invoice shows the wrong amount.")).is("billing", 0.8));
  assert((await chosen("I planted roses and tomatoes in the garden. ".repeat(200))).is("gardening", 0.8));
});

test("a download reports progress, is tried again after a failure, and then works offline", async (t) => {
  let isUp = false;
  const hub = createServer(({ url }, response) => {
    const file = join(modelDir, url.replace("/resolve/main", ""));
    if (!isUp) return response.destroy();
    if (!existsSync(file)) return response.writeHead(404).end();
    createReadStream(file).pipe(response.writeHead(200, { "content-length": statSync(file).size }));
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  t.after(() => hub.close().closeAllConnections());
  const { env } = await load("./node_modules/@huggingface/transformers/dist/transformers.node.mjs");
  const { remoteHost } = env;
  t.after(() => Object.assign(env, { remoteHost }));
  env.remoteHost = `http://127.0.0.1:${hub.address().port}`;

  const [cacheDir, progress] = [scratchFolder(), []];
  const downloaded = createLocal({ cacheDir, onProgress: (step) => progress.push(step) })();
  await assert.rejects(ask(downloaded, "My invoice", { topic }), { name: "ProviderError", retryable: true });
  isUp = true;
  const { raw } = await ask(downloaded, "My invoice", { topic });
  assert(progress.length > 10 && progress.at(-1).total > 5e7, JSON.stringify(progress.at(-1)));
  assert.equal(progress.at(-1).loaded, progress.at(-1).total);
  isUp = false;
  assert.deepEqual((await ask(createLocal({ cacheDir })(), "My invoice", { topic })).raw, raw);
});
