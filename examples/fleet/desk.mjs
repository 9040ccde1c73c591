// What both examples decide on. The tickets are invented. The answers are a real model's, stored in ../data.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createProvider, huncho } from "huncho-wasm";
import { questions, withClauses } from "./policy.mjs";

export const messages = readFileSync(new URL("../data/tickets.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const answersByText = new Map(messages.map(({ text, answers }) => [text, answers]));

/** Put a real provider here. This one waits a little, as a real one does. */
export const model = createProvider({
  name: "stored",
  evaluate: ({ state }) => sleep(5, { answers: answersByText.get(state) }),
})();

/** @param {import("huncho-wasm").Journal} [journal] */
export const router = (journal) => withClauses(huncho("support.route", { model, journal }).ask(questions));
