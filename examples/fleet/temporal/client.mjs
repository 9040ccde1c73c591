// `client.mjs decide` runs a workflow for each ticket. `client.mjs replay JOURNAL` tries a stricter threshold.
import { resolve } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { messages } from "../desk.mjs";

const client = new Client({ connection: await Connection.connect({ address: process.env.TEMPORAL_ADDRESS }) });
const run = (type, workflowId, ...args) => client.workflow.execute(type, { taskQueue: "desk", workflowId, args });

async function decide() {
  const textsOf = (key) => messages.filter((message) => message.key === key).map(({ text }) => text);
  const keys = [...new Set(messages.map(({ key }) => key))];
  return Object.fromEntries(await Promise.all(keys.map(async (key) => [key, await run("ticket", key, textsOf(key))])));
}

const replay = (path) => run("replayInShards", `replay ${path}`, resolve(path), { page: { enter: 0.95 } }, 16);

const [job, path] = process.argv.slice(2);
console.log(JSON.stringify(await (job === "replay" ? replay(path) : decide()), null, 2));
