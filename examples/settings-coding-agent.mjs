// The seven targets of the coding agent memcode as data, with its files and the `policy` tool.
// The model labels are invented, and the workspace is a temporary folder.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineSettings, policyTool, SETTING_MODES } from "huncho-wasm";
import { settingsStore } from "huncho-wasm/node";

const modelFields = {
  model: { kind: "model" },
  fallback_models: { kind: "model_list", doc: "Tried in order when a provider is down, never after a poor answer." },
};
const planFields = { mode: { kind: "enum", enum: SETTING_MODES, default: "offer" }, ...modelFields };

const schema = defineSettings({
  models: ["small", "medium", "large"],
  targets: {
    "agent.delegated": { doc: "Work given to other agents.", inheritsPrimaryModel: true, fields: modelFields },
    "agent.explore": {
      doc: "Agents that read and search.",
      parent: "agent.delegated",
      fields: { ...modelFields, concurrency: { kind: "int", min: 1, max: 32, default: 6 } },
    },
    "plan.review": { doc: "A second model's critique of a plan.", parent: "agent.delegated", fields: planFields },
    "plan.advisor": { doc: "A second model's advice on a plan.", parent: "agent.delegated", fields: planFields },
    "startup.model": {
      doc: "How the primary model is picked at launch.",
      fields: {
        strategy: { kind: "strategy", enum: ["pinned", "random", "rotate"], default: "pinned" },
        candidates: { kind: "model_list" },
      },
    },
    "ui.theme": {
      doc: "The interface's colours.",
      fields: { strategy: { kind: "strategy", enum: ["fixed", "random"], default: "fixed" }, value: { kind: "enum" } },
    },
    "session.effort": {
      doc: "How much the model reasons.",
      fields: { default: { kind: "enum", enum: ["off", "medium", "high", "auto"], default: "auto" } },
    },
  },
});

const root = mkdtempSync(join(tmpdir(), "settings-"));
const store = settingsStore(schema, { app: "memcode", root });

// A real host loads "user" too, and "workspace" only once its user trusts the folder.
const { layer, problems } = store.load("workspace");
for (const { message } of problems) console.warn(message);
const resolver = schema.resolver({ workspace: layer, primary: "large" });

const plan = { targets: ["plan.review", "plan.advisor"] };
const tool = policyTool({
  resolver,
  store,
  operation: () => plan,
  confirm({ description }) {
    console.log(`${description}? yes`);
    return true;
  },
});

// What a model sends when its user says "use the small model for side work, and review this plan with medium".
await tool.handler({ action: "set", target: "agent.delegated", fields: { model: "small" } });
await tool.handler({ action: "set", target: "plan.review", fields: { model: "medium" }, scope: "operation" });

console.log(`\n${resolver.summary({ override: plan.override })}\n`);
console.table(resolver.explain("agent.explore", "model").candidates);
console.log(readFileSync(store.workspacePath, "utf8"));
rmSync(root, { recursive: true });
