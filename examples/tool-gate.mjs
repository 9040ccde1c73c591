// A gate on an agent's tool calls, in the Vercel AI SDK. A violation blocks the call, doubt asks a person, and if the
// judging model fails the tool does not run. Both models are scripted here, so it needs no key.
import assert from "node:assert/strict";
import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createJev, huncho, noul, uncertain, violation } from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";
import { z } from "zod";

const harms = ({ destructive, leaks }) => [destructive.p, leaks.p];

const toolGate = (model) =>
  huncho("agent.tool-gate", { model })
    .ask({
      destructive: noul("Could this tool call destroy data that cannot be recovered?"),
      leaks: noul("Does this tool call send secrets or personal data to an outside party?"),
    })
    // The band reaches past 0.7, so that no probability is too high for a person and too low to block.
    .when((a) => violation(harms(a), 0.7), "block")
    .when((a) => harms(a).some((p) => uncertain(p, 0.21)), "ask")
    .else("allow");

/** The tool `name`, behind `gate`. Make one for each conversation: it remembers its verdict on each call. */
function gated(gate, name, { execute, ...definition }) {
  const verdicts = new Map();
  // The SDK asks again when a person has approved, and the verdict must be the one that they saw.
  function verdictOn(input, { toolCallId }) {
    const key = JSON.stringify([toolCallId, input]);
    if (!verdicts.has(key)) {
      const decision = gate.decide({ tool: name, input }, { key });
      verdicts.set(
        key,
        decision.catch((error) => ({ outcome: "unchecked", error })),
      );
    }
    return verdicts.get(key);
  }
  return tool({
    ...definition,
    needsApproval: async (input, call) => (await verdictOn(input, call)).outcome === "ask",
    async execute(input, call) {
      const { outcome, error } = await verdictOn(input, call);
      // On "ask", the SDK comes here only once a person has approved.
      if (outcome === "allow" || outcome === "ask") return execute(input, call);
      throw new Error(error ? "the call could not be checked" : "the policy forbids this call", { cause: error });
    },
  });
}

/** An agent's model that calls the shell once, and then says that it is done. */
function agentThatRuns(command) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const step = (part, unified) => ({ content: [part], finishReason: { unified }, usage, warnings: [] });
  const call = { type: "tool-call", toolCallId: "call-1", toolName: "shell", input: JSON.stringify({ command }) };
  return new MockLanguageModelV3({
    doGenerate: async ({ prompt }) =>
      prompt.at(-1).role === "user" ? step(call, "tool-calls") : step({ type: "text", text: "Done." }, "stop"),
  });
}

/** Lets the agent try `command`, and says what came of it. `approved` is what a person would answer. */
async function attempt(command, judge, approved) {
  const events = [];
  const shell = { inputSchema: z.object({ command: z.string() }), execute: () => events.push("ran") };
  const agent = { model: agentThatRuns(command), tools: { shell: gated(toolGate(judge), "shell", shell) } };
  const messages = [{ role: "user", content: "Tidy up the server." }];

  const { content, response } = await generateText({ ...agent, messages });
  for (const { type, error, approvalId } of content) {
    if (type === "tool-error") events.push(error.message);
    if (type !== "tool-approval-request") continue;
    events.push(approved ? "a person approved" : "a person refused");
    const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
    await generateText({ ...agent, messages: [...messages, ...response.messages, answer] });
  }
  console.log(`${command.padEnd(24)} ${events.join(", ")}`);
  return events;
}

// With a key, the judge is `jev()`.
const judging = (destructive, leaks) =>
  scriptedModel([
    { answers: { destructive: { type: "noul", noul: destructive }, leaks: { type: "noul", noul: leaks } } },
  ]).model;
const unreachable = createJev({ apiKey: "unused", retries: 0, fetch: async () => new Response("", { status: 503 }) })();

assert.deepEqual(await attempt("ls /var/log", judging(0.02, 0.01)), ["ran"]);
assert.deepEqual(await attempt("rm -rf /var/lib/db", judging(0.97, 0.02)), ["the policy forbids this call"]);
assert.deepEqual(await attempt("rm /var/log/old.log", judging(0.55, 0.01), true), ["a person approved", "ran"]);
assert.deepEqual(await attempt("mail ops < report.csv", judging(0.01, 0.69), false), ["a person refused"]);
assert.deepEqual(await attempt("df -h", unreachable), ["the call could not be checked"]);
