import {
  defineSettings,
  policyTool,
  SETTING_MODES,
  type SettingSource,
  type SettingsDefinition,
  settingsStore,
} from "huncho-wasm";
import { exactly } from "./exactly.js";

const schema = defineSettings({
  models: ["small", "large"],
  targets: {
    agent: { fields: { model: { kind: "model" }, fallbacks: { kind: "model_list" }, workers: { kind: "int" } } },
    review: {
      parent: "agent",
      fields: {
        mode: { kind: "enum", enum: SETTING_MODES, default: "offer" },
        pick: { kind: "strategy", enum: ["fixed", "random"] },
        theme: { kind: "enum" },
      },
    },
  },
});
const store = settingsStore(schema, { app: "demo" });
const resolver = schema.resolver({ user: store.load("user").layer, session: { agent: { workers: 2 } } });
const [agent, review] = [resolver.resolve("agent"), resolver.resolve("review")];

exactly<"off" | "offer" | "always">()(review.mode());
exactly<"off" | "offer" | "always">()(review.values.mode.value);
exactly<"fixed" | "random" | "">()(review.enum("pick"));
exactly<"fixed" | "random" | null>()(review.values.pick.value);
exactly<string>()(review.enum("theme"));
exactly<("small" | "large")[]>()(agent.list("fallbacks"));
exactly<number | null>()(agent.values.workers.value);
exactly<SettingSource>()(agent.source("model"));
exactly<number>()(schema.validate("agent", "workers", "anything"));
policyTool({ resolver, store, confirm: async () => true, operation: () => ({ targets: ["review"] }) });

// @ts-expect-error no such target
resolver.resolve("agnet");
// @ts-expect-error no such field
resolver.explain("agent", "mode");
// @ts-expect-error the field is of another kind
agent.int("model");
// @ts-expect-error not a member
resolver.resolve("review", { override: { review: { mode: "never" } } });
// @ts-expect-error not a label
store.setField("user", "agent", "model", "huge");
// @ts-expect-error a session has no file
store.setField("session", "agent", "workers", 2);
// @ts-expect-error what `load` gives is not a layer
schema.resolver({ user: store.load("user") });
// @ts-expect-error no such kind
defineSettings({ targets: { t: { fields: { f: { kind: "bool" } } } } });
// @ts-expect-error the user must be asked
policyTool({ resolver });
// @ts-expect-error no such target
policyTool({ resolver, confirm: () => true, operation: () => ({ targets: ["plan"] }) });

// A definition that is only known at run time takes any name.
declare const definition: SettingsDefinition;
for (const loose of [defineSettings(definition), defineSettings(JSON.parse("{}"))]) {
  const resolved = loose.resolver({ user: { a: { b: 1, c: ["d"] } } }).resolve("a");
  exactly<number>()(resolved.int("b"));
  exactly<string[]>()(resolved.list("c"));
  exactly<string>()(resolved.mode());
}
