import assert from "node:assert/strict";
import { test } from "node:test";
import { defineSettings } from "huncho-wasm";
import { seeded } from "../support/random.mjs";
import { refusal, schema } from "./support.mjs";

test("a refusal names the target, the field and what is allowed", () => {
  assert.throws(
    () => schema.validate("review", "mode", "never"),
    refusal('"never" is not allowed for field "mode" of target "review"; use one of "off", "offer", "always"'),
  );
  assert.throws(() => schema.validate("agent", "workers", 3.9), refusal(/a whole number from 1 to 32/));
  assert.throws(() => schema.validate("agent", "modle", "small"), refusal(/did you mean "model"/));
  assert.throws(() => schema.validate("agent", "fallbacks", ["small", 3]), refusal(/a list drawn from/));
  assert.throws(() => schema.validate("agent", "theme", null), refusal(/use a string/));
  assert.throws(
    () => defineSettings({ targets: { t: { fields: { f: { kind: "bool" } } } } }),
    refusal(/field "f" of target "t": unknown kind "bool".*"model_list"/),
  );
});

test("what JSON cannot carry is refused, not taken for unset", () => {
  const resolver = schema.resolver();
  const cyclic = {};
  cyclic.agent = cyclic;
  const values = [Number.NaN, Number.POSITIVE_INFINITY, 8n, () => 8, Symbol(), new Set(["small"]), "\ud800"];
  const overrides = values.flatMap((value) => [{ agent: { workers: value } }, { agent: { theme: value } }]);
  for (const override of [...overrides, new Map(), cyclic, "agent", JSON.parse("[".repeat(999) + "]".repeat(999))]) {
    assert.throws(() => resolver.resolve("agent", { override }), refusal(/./));
  }
  assert.throws(() => resolver.set("session", "agent", { model: undefined }), refusal(/null is not allowed/));
  assert.throws(() => resolver.resolve(undefined), refusal(/must be a string/));
  assert.throws(() => resolver.resolve("agent", { agent: { workers: 2 } }), refusal(/pass \{ override/));
  assert.throws(() => resolver.resolve("agent", Promise.resolve({})), refusal(/cannot be a promise/));
  assert.equal(resolver.resolve("agent").int("workers"), 6);
});

test("targets are listed by name and looked up", () => {
  assert.deepEqual(
    schema.targets().map(({ name }) => name),
    ["agent", "review"],
  );
  assert.equal(schema.target("review").parent, "agent");
  assert.deepEqual(schema.field("agent", "workers"), {
    name: "workers",
    kind: "int",
    min: 1,
    max: 32,
    default: 6,
    doc: "",
  });
  assert.equal(schema.target("constructor"), undefined);
  assert.equal(schema.field("agent", "__proto__"), undefined);
});

test("accessors give the value, or a zero value for what is unset or unknown", () => {
  const resolver = schema.resolver({ primary: "large", user: { agent: { fallbacks: ["small"] } } });
  const [agent, review] = [resolver.resolve("agent"), resolver.resolve("review")];
  assert.deepEqual(
    [review.model("model"), review.mode(), agent.list("fallbacks"), agent.int("workers"), agent.source("fallbacks")],
    ["large", "offer", ["small"], 6, "user"],
  );
  for (const name of ["theme", "constructor", "__proto__"]) {
    const read = ["model", "enum", "list", "int", "source"].map((accessor) => agent[accessor](name));
    assert.deepEqual(read, ["", "", [], 0, "default"]);
  }
  assert.equal(agent.mode(), "");
});

test("stored values are normalised, and an invalid one is reported and hides nothing", () => {
  const resolver = schema.resolver({
    workspace: { review: { mode: "OFF" }, agent: { workers: "8" }, agnet: {} },
    user: { agent: { workers: 2 } },
  });
  assert.equal(resolver.resolve("review").mode(), "off");
  assert.deepEqual(resolver.resolve("agent").values.workers, { value: 2, source: "user" });
  assert.deepEqual(
    resolver.problems.map(({ code, severity }) => `${severity} ${code}`),
    ["error invalid-value", "warning unknown-target"],
  );
  assert.match(resolver.problems[0].message, /^workspace: "8"/);
});

test("an override is checked, holds for one call, and is read again when it has changed", () => {
  const resolver = schema.resolver();
  const override = { agent: { workers: 2 } };
  assert.equal(resolver.resolve("agent", { override }).int("workers"), 2);
  override.agent.workers = 3;
  assert.equal(resolver.resolve("agent", { override }).int("workers"), 3);
  assert.equal(resolver.resolve("agent").int("workers"), 6);
  override.agent.workers = 9999;
  assert.throws(() => resolver.resolve("review", { override }), refusal(/^override: 9999/));
  assert.throws(() => resolver.resolve("nothing"), refusal(/no target "nothing"/));
});

test("plain layers, which cross as numbers, resolve as those that cross as JSON do", () => {
  const random = seeded(3);
  const odd = [null, undefined, Number.NaN, 2.5, 99, "2", "", [], ["small", 1], {}, new Map(), " Small", "\ud800", "É"];
  const good = {
    workers: [2, 32],
    fallbacks: [["small"], ["large", "small"]],
    model: ["small", "large"],
    mode: ["off", "always"],
    theme: ["dark", "sehr grün", "😀"],
  };
  const some = (names, value) =>
    Object.fromEntries(names.filter(() => random() < 0.5).map((name) => [name, value(name)]));
  const value = (field) => random.pick(random() < 0.05 ? odd : good[field]);
  const fields = (target) => {
    if (random() < 0.03) return random.pick(odd);
    return some(schema.target(target)?.fields.map(({ name }) => name) ?? ["model"], value);
  };
  const layer = () => some(["agent", random() < 0.05 ? "__proto__" : "review"], fields);
  const asInstance = (object) => Object.setPrototypeOf({ ...object }, class {}.prototype);
  const outcome = (read) => {
    try {
      return read();
    } catch (error) {
      return error.message;
    }
  };
  for (let i = 0; i < 1000; i++) {
    const layers = { ...some(["session", "workspace", "user"], layer), primary: random.pick(["Big ", " ", null]) };
    const [plain, other] = [schema.resolver(layers), schema.resolver(asInstance(layers))];
    assert.deepEqual(plain.problems, other.problems);
    const [target, override] = [random.pick(["agent", "review"]), layer()];
    const explained = schema.target(target).fields.map(({ name }) => () => {
      const { value, source } = other.explain(target, name, { override });
      return [name, { value, source }];
    });
    assert.deepEqual(
      outcome(() => plain.resolve(target, { override }).values),
      outcome(() => Object.fromEntries(explained.map((explain) => explain()))),
    );
  }
});

test("a getter in an override may use the resolver and grow the memory", () => {
  const resolver = schema.resolver();
  const agent = {
    workers: 2,
    get model() {
      resolver.set("session", "agent", { theme: "x".repeat(1 << 20) });
      resolver.resolve("review", { override: { agent: { workers: 9 } } });
      return "small";
    },
  };
  const resolved = resolver.resolve("agent", { override: { agent } });
  assert.deepEqual(
    [resolved.int("workers"), resolved.model("model"), resolved.source("theme")],
    [2, "small", "session"],
  );
});

test("a fault in a definition or in the layers names the key, and the one that was meant", () => {
  const target = (given) => () => defineSettings({ targets: { t: { fields: { f: { kind: "int" } }, ...given } } });
  for (const [define, message] of [
    [target({ parnet: "u" }), 'target "t": unknown key "parnet"; did you mean "parent"?'],
    [target({ doc: 1 }), 'target "t": "doc" must be a string, not 1'],
    [target({ fields: { f: {} } }), 'field "f" of target "t": the key "kind" is missing; add it'],
    [target({ fields: { f: { kind: "int", min: "1" } } }), /"min" must be a whole number below 2\^53 in size, not "1"/],
    [target({ fields: { f: { kind: "enum", enum: ["a", 1] } } }), /"enum" must be a list of strings/],
    [() => defineSettings(), /the key "targets" is missing/],
    [() => schema.resolver({ primay: "large" }), 'the layers: unknown key "primay"; did you mean "primary"?'],
  ])
    assert.throws(define, refusal(message));
});

test("results and layers are copies", () => {
  const user = { agent: { fallbacks: ["small"] } };
  const resolver = schema.resolver({ user });
  user.agent.fallbacks.push("large");
  resolver.resolve("agent").values.fallbacks.value.push("large");
  resolver.resolve("agent").values.fallbacks.source = "session";
  resolver.layer("user").agent.fallbacks.push("large");
  assert.deepEqual(resolver.resolve("agent").values.fallbacks, { value: ["small"], source: "user" });
});

test("a change takes effect at once, whole or not at all", () => {
  const resolver = schema.resolver({ primary: "large" });
  const override = { review: { mode: "off" } };
  const models = () => [undefined, { override }].map((options) => resolver.resolve("review", options).model("model"));
  assert.deepEqual(models(), ["large", "large"]);
  assert.throws(() => resolver.set("session", "agent", { model: "small", workers: 0 }), refusal(/workers/));
  assert.throws(() => resolver.update({ primary: "small", user: 3 }), refusal(/^user: a layer must be an object/));
  assert.throws(() => resolver.set("override", "agent", { model: "small" }), refusal(/no layer "override"/));
  assert.deepEqual(models(), ["large", "large"]);
  resolver.set("session", "agent", { model: " SMALL" });
  assert.deepEqual(models(), ["small", "small"]);
  assert.deepEqual([resolver.unset("session", "agent"), resolver.unset("session", "agent")], [true, false]);
  assert.deepEqual(resolver.update({ primary: "Other" }), []);
  assert.deepEqual(models(), ["Other", "Other"]);
});

test("after any series of changes a resolver answers as a new one over its layers", () => {
  const random = seeded(5);
  const resolver = schema.resolver({ primary: "large" });
  const scopes = ["session", "workspace", "user"];
  const changes = [
    ["agent", { workers: 3, theme: "Dark" }],
    ["agent", { fallbacks: ["small"], model: "small" }],
    ["agent", { fallbacks: [], theme: "" }],
    ["review", { mode: "off" }],
  ];
  for (let i = 0; i < 300; i++) {
    const [scope, [target, fields]] = [random.pick(scopes), random.pick(changes)];
    if (random() < 0.3) resolver.unset(scope, target);
    else resolver.set(scope, target, fields);
    const layers = Object.fromEntries(scopes.map((name) => [name, resolver.layer(name)]));
    assert.deepEqual(resolver.resolve(target), schema.resolver({ ...layers, primary: "large" }).resolve(target));
  }
});

test("put and clear give a new layer", () => {
  const first = schema.put(undefined, "agent", { workers: 2, fallbacks: ["LARGE"] });
  const second = schema.put(first, "agent", { fallbacks: [] });
  assert.deepEqual(first, { agent: { workers: 2, fallbacks: ["large"] } });
  assert.deepEqual(second, { agent: { workers: 2 } });
  assert.deepEqual(schema.clear(second, "agent"), {});
  assert.throws(() => schema.clear(second, "agnet"), refusal(/did you mean "agent"/));
});

test("the summary leaves out empty fields, and a value cannot forge a line", () => {
  const resolver = schema.resolver({ workspace: { agent: { theme: "x\nreview", fallbacks: ["small", "large"] } } });
  assert.deepEqual(resolver.summary({ override: { review: { mode: "off" } } }).split("\n"), [
    "agent",
    "  fallbacks = [small, large] (workspace)",
    "  workers = 6 (default)",
    '  theme = "x\\nreview" (workspace)',
    "review: Critique of a plan.",
    "  mode = off (override): When to run.",
  ]);
});

test("resolvers made in a synchronous loop take bounded wasm memory, and old ones still work", () => {
  const old = schema.resolver({ primary: "large" });
  old.set("session", "agent", { workers: 9 });
  const user = { agent: { theme: "x".repeat(100_000) } };
  const before = process.memoryUsage().external;
  for (let i = 0; i < 300; i++) schema.resolver({ user });
  assert.ok(process.memoryUsage().external - before < 15e6, "keeping them all would take 30 MB");
  assert.deepEqual([old.resolve("agent").int("workers"), old.resolve("review").model("model")], [9, "large"]);
});
