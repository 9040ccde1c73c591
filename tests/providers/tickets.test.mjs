import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { huncho } from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";

const read = (name) => readFileSync(new URL(`../../examples/data/${name}`, import.meta.url), "utf8");

test("the stored tickets answer their questions, and their follow-ups cause holds", async () => {
  const questions = JSON.parse(read("questions.json"));
  const messages = read("tickets.jsonl").trim().split("\n").map(JSON.parse);
  const desk = huncho("desk", scriptedModel(messages))
    .ask(questions)
    .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
    .else("wait");
  let holds = 0;
  for (const { key, text, truth } of messages) {
    assert(typeof truth.urgent === "boolean" && Object.hasOwn(questions.topic.criteria, truth.topic), text);
    if ((await desk.decide(text, { key })).via === "hold") holds++;
  }
  assert(holds >= 10, `${holds} holds`);
});
