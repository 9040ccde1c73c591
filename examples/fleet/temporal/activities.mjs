import { openJournal, replay } from "huncho-wasm";
import { model, router } from "../desk.mjs";
import { questions } from "../policy.mjs";

/** Gives the raw answers, which are JSON and so can be kept in the workflow's history. @param {string} text */
export async function askModel(text) {
  console.log("asking the model");
  const { answers } = await model.evaluate({ state: text, questions });
  return answers;
}

/**
 * Gives only the counts, which stay small however long the journal is. Every worker must be able to read `path`.
 * @param {string} path @param {import("huncho-wasm").Retuning} retuning
 * @param {{ index: number, count: number }} shard
 */
export async function replayShard(path, retuning, shard) {
  console.log(`replaying shard ${shard.index}`);
  const { results: _, ...counts } = replay(await openJournal(path, { shard }), router().with(retuning));
  return counts;
}
