// A setting picks the model that a huncho asks. The models are scripted, and their answers invented.
import { createProvider, defineSettings, huncho, noul } from "huncho-wasm";

const provider = createProvider({
  name: "demo",
  defaultModel: "large",
  evaluate: ({ model }) => ({ answers: { urgent: { type: "noul", noul: model === "large" ? 0.93 : 0.86 } } }),
});

const settings = defineSettings({
  models: ["small", "large"],
  targets: {
    "support.route": { doc: "Routing of tickets.", inheritsPrimaryModel: true, fields: { model: { kind: "model" } } },
  },
}).resolver({ primary: "large" });

// The setting is read at each call, so a change takes effect at once and the huncho keeps its memory.
const chosen = () => provider(settings.resolve("support.route").model("model"));
const model = {
  provider: provider.name,
  get id() {
    return chosen().id;
  },
  evaluate: (request) => chosen().evaluate(request),
};

const route = huncho("support.route", { model })
  .ask({ urgent: noul("Must someone act on this right now?") })
  .when((answers) => answers.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
  .else("queue");

async function show(ticket) {
  const decision = await route.decide(ticket);
  console.log(`${decision.outcome}, asked of ${decision.model} (${settings.resolve("support.route").source("model")})`);
}

await show("Checkout is down for everyone.");
settings.set("session", "support.route", { model: "small" });
await show("Checkout is still down.");
