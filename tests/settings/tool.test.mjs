import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { policyTool } from "huncho-wasm";
import { settingsStore } from "huncho-wasm/node";
import { refusal, schema, scratchStore } from "./support.mjs";

function host({ content, agree = () => true, ...options } = {}) {
  const files = scratchStore(content);
  const resolver = schema.resolver({ primary: "large" });
  const [asked, told] = [[], []];
  const confirm = (change) => {
    asked.push(change.description);
    return agree(change);
  };
  const tool = policyTool({
    resolver,
    store: files.store,
    confirm,
    onChange: (change) => told.push(change),
    ...options,
  });
  return { ...files, ...tool, resolver, asked, told };
}

const SET = { action: "set", target: "review", fields: { mode: "off" } };

test("the definition says when to call it, and lists the targets with their docs", () => {
  const { name, description, inputSchema } = host();
  assert.equal(name, "policy");
  assert.match(description, /only when the user asks.*never because work seems hard or costly/);
  assert.match(description, /review: Critique of a plan\.\n {2}mode \(one of "off", "offer", "always"\): When to run/);
  assert.deepEqual(Object.keys(inputSchema.properties), ["action", "target", "fields", "scope"]);
  assert.deepEqual([inputSchema.properties.target.enum, inputSchema.required], [["agent", "review"], undefined]);
  assert.throws(() => policyTool({ resolver: schema.resolver() }), refusal(/`confirm` is missing/));
});

test("show is the default and asks nobody", async () => {
  const { handler, resolver, asked } = host();
  for (const input of [undefined, "", "{}", { action: null, target: null, fields: null, scope: null }]) {
    assert.deepEqual(await handler(input), { text: resolver.summary(), isError: false });
  }
  assert.match((await handler({ ...SET, action: undefined })).text, /^review: .*Nothing was changed/s);
  assert.deepEqual(asked, []);
});

test("set and unset change memory and file, tell the user and leave the primary alone", async () => {
  const { handler, resolver, stored, asked, told } = host();
  const { text } = await handler(
    '{"action": " SET", "target": "Review ", "fields": {"mode": "OFF", "model": "small"}}',
  );
  assert.deepEqual(asked, ["Set review for this workspace: mode = off, model = small"]);
  assert.match(text, /mode = off \(workspace\)/);
  assert.deepEqual(stored().policies, { review: { mode: "off", model: "small" } });
  assert.equal(resolver.resolve("agent").model("model"), "large");
  await handler({ action: "unset", target: "review" });
  assert.deepEqual([stored().policies, resolver.layer("workspace"), told.length], [{}, {}, 2]);
});

test("each scope goes to its own place, and the answer shows when a stronger layer still wins", async () => {
  const { handler, store, file } = host();
  await handler({ ...SET, scope: "session" });
  const { text } = await handler({ ...SET, scope: "USER", fields: { mode: "always" } });
  assert.match(text, /mode = off \(session\)/);
  assert.deepEqual([store.load("user").layer, existsSync(file)], [{ review: { mode: "always" } }, false]);
});

test("nothing changes unless the hook gives true", async () => {
  for (const answer of [false, undefined, "no", Promise.resolve(false)]) {
    const { handler, resolver, file, told } = host({ agree: () => answer });
    assert.equal((await handler(SET)).isError, true);
    assert.deepEqual([resolver.layer("workspace"), existsSync(file), told], [{}, false, []]);
  }
  const { handler, file } = host({ agree: () => Promise.reject(new Error("no terminal")) });
  await assert.rejects(handler(SET), /no terminal/);
  assert.equal(existsSync(file), false);
});

test("a call that cannot work is refused before the user is asked", async () => {
  const { handler, asked } = host({ store: undefined });
  for (const [input, message] of [
    [{ ...SET, target: "reviews" }, /use one of agent, review/],
    [{ action: "set" }, /a target is needed/],
    [{ ...SET, fields: {} }, /at least one field/],
    [{ ...SET, fields: { mode: "off", model: "huge" } }, /"small", "large"/],
    [{ ...SET, action: "unset" }, /drops every field/],
    [{ ...SET, action: "delete" }, /show, set, unset/],
    [{ ...SET, scope: "global" }, /operation, session, workspace, user/],
    [{ ...SET, scope: "operation" }, /no operation is under way/],
    [{ ...SET, mode: "off" }, /unknown key "mode"/],
    ["{", /not JSON/],
    [SET, /does not save workspace settings/],
  ]) {
    const { text, isError } = await handler(input);
    assert.match(text, message);
    assert.equal(isError, true);
  }
  assert.deepEqual(asked, []);
});

test("a call is one write, and memory stays as it was if that fails", async () => {
  const writes = [];
  const fields = { mode: "off", model: "small" };
  await host({ store: { setFields: async (...args) => writes.push(args) } }).handler({ ...SET, fields });
  assert.deepEqual(writes, [["workspace", "review", fields]]);

  const { handler, resolver } = host({ content: "{,}" });
  assert.match((await handler(SET)).text, /nothing was saved/);
  assert.deepEqual(resolver.layer("workspace"), {});
});

test("an operation takes its own targets, and its settings end with it", async () => {
  const plan = { targets: ["review"] };
  const { handler, resolver, file } = host({ operation: () => plan });
  const scope = "operation";
  assert.match((await handler({ ...SET, scope })).text, /mode = off \(override\)/);
  assert.equal(resolver.resolve("review", { override: plan.override }).mode(), "off");
  assert.deepEqual([resolver.resolve("review").mode(), existsSync(file)], ["offer", false]);
  assert.match((await handler({ ...SET, scope, target: "agent" })).text, /takes \["review"\], not "agent"/);
  assert.match((await handler({ action: "unset", target: "review", scope })).text, /cannot be unset/);
});

test("a change meant for one operation does not reach the next", async () => {
  const plans = [{ targets: ["review"] }, { targets: ["review"] }];
  const { handler } = host({ operation: () => plans[0], agree: () => Boolean(plans.shift()) });
  assert.match((await handler({ ...SET, scope: "operation" })).text, /has ended/);
  assert.equal(plans[0].override, undefined);
});

test("the tool and the store refuse options that cannot work when they are made", () => {
  const usable = { resolver: schema.resolver(), confirm: () => true };
  for (const [options, message] of [
    [undefined, /`resolver` is missing/],
    [{ ...usable, resolver: schema }, /`resolver` is missing/],
    [{ ...usable, operation: { targets: [] } }, /`operation` must be a function/],
    [{ ...usable, onChange: "log" }, /`onChange` must be a function/],
  ])
    assert.throws(() => policyTool(options), refusal(message));
  assert.throws(() => settingsStore({ app: "demo" }), refusal(/what defineSettings gave/));
});
