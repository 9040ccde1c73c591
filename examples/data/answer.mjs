// Puts questions.json to the local classifier for each message in tickets.jsonl, and stores its answers there.
// The messages are invented and their truth is model-labelled; both are kept as they are.
// Needs `npm install --no-save @huggingface/transformers`. Usage: node examples/data/answer.mjs [MODEL_DIR]
import { readFileSync, writeFileSync } from "node:fs";
import { createLocal } from "huncho-wasm/local";

const file = new URL("tickets.jsonl", import.meta.url);
const questions = JSON.parse(readFileSync(new URL("questions.json", import.meta.url), "utf8"));
const model = createLocal({ modelDir: process.argv[2] })();

/** Digits past these differ from one processor to the next. */
const toFourPlaces = (_, value) => (typeof value === "number" ? Number(value.toFixed(4)) : value);

const lines = [];
for (const line of readFileSync(file, "utf8").trim().split("\n")) {
  const { key, text, truth } = JSON.parse(line);
  const { answers } = await model.evaluate({ state: text, questions });
  lines.push(`${JSON.stringify({ key, text, answers, truth }, toFourPlaces)}\n`);
}
writeFileSync(file, lines.join(""));
console.log(`Stored ${model.id}'s answers to ${lines.length} messages.`);
