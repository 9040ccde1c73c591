import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { defineSettings, SETTING_MODES, settingsStore } from "huncho-wasm";
import { scratchFolder } from "../support/scratch.mjs";

export const schema = defineSettings({
  models: ["small", "large"],
  targets: {
    review: {
      doc: "Critique of a plan.",
      parent: "agent",
      fields: {
        mode: { kind: "enum", enum: SETTING_MODES, default: "offer", doc: "When to run." },
        model: { kind: "model" },
      },
    },
    agent: {
      inheritsPrimaryModel: true,
      fields: {
        model: { kind: "model" },
        fallbacks: { kind: "model_list" },
        workers: { kind: "int", min: 1, max: 32, default: 6 },
        theme: { kind: "enum" },
      },
    },
  },
});

/** A store in new folders. Its workspace file holds `content`, if that is given. */
export function scratchStore(content, options) {
  process.env.XDG_CONFIG_HOME = scratchFolder();
  const root = scratchFolder();
  const store = settingsStore(schema, { app: "demo", root, ...options });
  const file = store.workspacePath;
  if (content !== undefined) {
    mkdirSync(dirname(file));
    writeFileSync(file, content);
  }
  return { store, root, file, stored: () => JSON.parse(readFileSync(file, "utf8")) };
}

export const refusal = (message) => ({ name: "ConfigError", message });
