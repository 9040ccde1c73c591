import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, choice, createProvider, noul, score, wrapAnswers } from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";
import { asking, questions, urgent } from "../support/desk.mjs";

const topic = { type: "choice", choice: "bug", probabilities: { bug: 0.7, billing: 0.3 }, confidence: 0.4 };
const anger = { type: "score", score: 1.5, probabilities: { 1: 0.5, 2: 0.5 }, confidence: 0 };
const valid = { ...urgent(0.5), topic, anger };

test("the builders make plain questions", () => {
  assert.deepEqual(noul("a"), { type: "noul", instructions: "a" });
  assert.deepEqual(choice("a", ["x"]), { type: "choice", instructions: "a", criteria: { x: null } });
  assert.deepEqual(score("a", [1, 2]), { type: "score", instructions: "a", criteria: [1, 2] });
});

test("a question that cannot be answered is refused before any model is called", () => {
  assert.throws(() => score("How?", ["only"]), { name: "ConfigError", message: /two levels/ });
  for (const q of [choice("a", []), { type: "nuol" }, null, { type: "choice", criteria: ["x"] }]) {
    assert.throws(() => asking().ask({ q }), { name: "ConfigError", message: /question "q"/ });
  }
});

test("typed answers come in question order, without extra ones", () => {
  const a = wrapAnswers({ extra: null, anger, topic, ...urgent(0.5) }, questions);
  assert.deepEqual(Object.keys(a), ["urgent", "topic", "anger"]);
  assert.deepEqual(a.urgent, { p: 0.5, yes: true });
  assert.deepEqual(a.anger, {
    score: 1.5,
    ratio: 0.75,
    level: 2,
    levels: 3,
    probabilities: anger.probabilities,
    confidence: 0,
  });
  const { p, is, ...data } = a.topic;
  assert.deepEqual(data, { choice: "bug", probabilities: topic.probabilities, confidence: 0.4 });
  assert.deepEqual([p("bug"), p("other"), p("constructor")], [0.7, 0, 0]);
  assert.deepEqual([is("bug"), is("bug", 0.7), is("bug", 0.71), is("billing")], [true, true, false, false]);
});

test("a bad answer is an error that names the question and the cause", () => {
  const cases = [
    [{ urgent: undefined }, /"urgent": there is no answer/],
    [{ urgent: null }, /"urgent": the answer has no known type/],
    [{ urgent: topic }, /"urgent": the answer is a choice/],
    [urgent(Number.NaN), /noul is not a finite number/],
    [urgent("0.5"), /noul is not a finite number/],
    [urgent(-0.1), /noul is -0.1/],
    [{ anger: { ...anger, score: 2.1 } }, /score is 2.1; it must be from 0 to 2/],
    [{ topic: { ...topic, choice: "bugs" } }, /"bugs" was not offered; did you mean "bug"/],
    [{ topic: { ...topic, choice: 1 } }, /choice is not a label/],
    [{ topic: { ...topic, probabilities: { sales: 1 } } }, /"sales" was not offered/],
    [{ topic: { ...topic, probabilities: { bug: 7 } } }, /probability of "bug" is 7/],
    [{ topic: { ...topic, probabilities: { bug: Number.NaN } } }, /probability of "bug" is not a finite/],
    [{ topic: { ...topic, probabilities: undefined } }, /no probabilities/],
    [{ topic: { ...topic, confidence: Number.NaN } }, /confidence is not a finite/],
  ];
  for (const [change, message] of cases)
    assert.throws(() => wrapAnswers({ ...valid, ...change }, questions), { name: "AnswerError", message });
});

test("names that objects inherit are ordinary ids", () => {
  const named = (value) =>
    Object.fromEntries([
      ["__proto__", value],
      ["constructor", value],
    ]);
  assert.deepEqual(wrapAnswers(named({ type: "noul", noul: 1 }), named(noul("a"))), named({ p: 1, yes: true }));
  assert.throws(() => wrapAnswers({}, named(noul("a"))), { name: "AnswerError" });
});

test("questions that have changed since they were last used are read again", () => {
  const changing = { urgent: noul("a") };
  wrapAnswers(valid, changing);
  changing.topic = questions.topic;
  assert.equal(wrapAnswers(valid, changing).topic.choice, "bug");
});

test("a scripted model repeats its last entry and logs requests, and ask leaves raw unfiltered", async () => {
  const { model, requests } = scriptedModel([{ answers: valid }, { answers: urgent(1) }]);
  const one = { urgent: noul("a") };
  const { signal } = new AbortController();
  const { ms, ...first } = await ask(model, "s", one, { signal });
  assert.deepEqual(first, {
    answers: { urgent: { p: 0.5, yes: true } },
    raw: valid,
    usage: { inputTokens: 0, outputTokens: 0 },
    provider: "scripted",
    model: "scripted",
  });
  assert.deepEqual([(await ask(model, "s", one)).raw, (await ask(model, "s", one)).raw], [urgent(1), urgent(1)]);
  assert.deepEqual(requests.slice(0, 2), [
    { state: "s", questions: one, signal },
    { state: "s", questions: one },
  ]);
  assert.throws(() => scriptedModel([]), { name: "ConfigError" });
});

test("createProvider gives failures one shape", async () => {
  const failing = (error, signal) =>
    createProvider({ name: "mine", evaluate: () => Promise.reject(error) })().evaluate({
      state: "",
      questions,
      signal,
    });
  const cause = new Error("boom");
  await assert.rejects(failing(cause), {
    name: "ProviderError",
    message: "mine: evaluate threw",
    provider: "mine",
    retryable: false,
    cause,
  });
  await assert.rejects(failing(cause, AbortSignal.abort("stop")), (reason) => reason === "stop");
  const ours = Object.create({ [Symbol.for("huncho.error")]: "ConfigError" });
  await assert.rejects(failing(ours), (error) => error === ours);
});
