// This runs in Temporal's sandbox, and again from history on another worker if one dies. Policies and tables are
// pure, so they decide the same each time. The model is not, so it is an activity.
import { proxyActivities } from "@temporalio/workflow";
import { mergeReplays, wrapAnswers } from "huncho-wasm";
import { questions } from "../policy.mjs";
import { deadlines, route } from "./compiled.mjs";

const { askModel, replayShard } = proxyActivities({ startToCloseTimeout: "15 seconds" });

/** One for each key. Its hold is a local variable, which Temporal makes durable. @param {string[]} texts */
export async function ticket(texts) {
  const decided = [];
  for (const text of texts) {
    const answers = wrapAnswers(await askModel(text), questions);
    const outcome = route.decide(answers, decided.at(-1)?.outcome);
    const { minutes } = deadlines.evaluate({ outcome, earlier: decided.length }).outputs;
    decided.push({ outcome, minutes });
  }
  return decided;
}

/** @param {string} path @param {import("huncho-wasm").Retuning} retuning @param {number} count */
export async function replayInShards(path, retuning, count) {
  const parts = Array.from({ length: count }, (_, at) => replayShard(path, retuning, { index: at + 1, count }));
  return mergeReplays(await Promise.all(parts));
}
