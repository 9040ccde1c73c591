import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PERSISTED_SCOPES, settingsStore } from "huncho-wasm/node";
import { scratchFolder } from "../support/scratch.mjs";
import { refusal, schema, scratchStore } from "./support.mjs";

const modeOf = (path) => fs.statSync(path).mode & 0o777;
const codes = ({ problems }) => problems.map(({ code }) => code);

test("paths follow the app's name and the environment", async () => {
  const home = scratchFolder();
  const storeWith = (env) => {
    Object.assign(process.env, env);
    return settingsStore(schema, { app: "memcode" });
  };
  assert.equal(
    storeWith({ HOME: home, XDG_CONFIG_HOME: join(home, "x") }).userPath,
    join(home, "x/memcode/policy.json"),
  );
  for (const XDG_CONFIG_HOME of ["", "relative"]) {
    assert.equal(storeWith({ XDG_CONFIG_HOME }).userPath, join(home, ".config/memcode/policy.json"));
  }
  assert.equal(settingsStore(schema, { app: "memcode", root: home }).workspacePath, join(home, ".memcode/policy.json"));
  const homeless = storeWith({ HOME: "" });
  assert.deepEqual([homeless.userPath, homeless.workspacePath], ["", ""]);
  for (const scope of PERSISTED_SCOPES) {
    assert.deepEqual(homeless.load(scope), { layer: {}, problems: [] });
    await assert.rejects(homeless.setField(scope, "agent", "workers", 2), refusal(/no place for/));
  }
  await assert.rejects(homeless.setField("session", "agent", "workers", 2), refusal(/has no file/));
  for (const app of ["", "..", "a/b", undefined])
    assert.throws(() => settingsStore(schema, { app }), refusal(/app is/));
});

test("a write is sorted, indented and private, and leaves nothing behind", async () => {
  process.umask(0o022);
  const { store, file } = scratchStore();
  await store.save("workspace", { review: { model: "LARGE", mode: "off" }, agent: { fallbacks: ["small"] } });
  const policies = { agent: { fallbacks: ["small"] }, review: { mode: "off", model: "large" } };
  assert.equal(fs.readFileSync(file, "utf8"), `${JSON.stringify({ policies }, null, 2)}\n`);
  assert.deepEqual(store.load("workspace"), { layer: policies, problems: [] });
  fs.chmodSync(file, 0o644);
  await store.setField("workspace", "agent", "workers", 2);
  assert.deepEqual([modeOf(file), modeOf(dirname(file))], [0o600, 0o755]);
  assert.deepEqual(fs.readdirSync(dirname(file)), ["policy.json"]);
  assert.deepEqual(store.load("user").layer, {});
});

test("a refused value, or nothing to unset, touches nothing", async () => {
  const { store, root } = scratchStore();
  await assert.rejects(store.setFields("workspace", "agent", { model: "small", workers: "8" }), refusal(/1 to 32/));
  await assert.rejects(store.save("workspace", { agent: { workers: 0 } }), refusal(/1 to 32/));
  await assert.rejects(store.unsetTarget("workspace", "agnet"), refusal(/did you mean/));
  assert.equal(await store.unsetTarget("workspace", "agent"), false);
  assert.deepEqual(fs.readdirSync(root), []);
});

test("unsetTarget drops a target from one file, and an emptied file stays", async () => {
  const { store, stored } = scratchStore();
  for (const scope of PERSISTED_SCOPES) await store.setField(scope, "agent", "workers", 2);
  assert.equal(await store.unsetTarget("workspace", "agent"), true);
  assert.deepEqual(stored(), { policies: {} });
  assert.deepEqual(store.load("user").layer, { agent: { workers: 2 } });
});

test("a corrupt file loads as empty and no write replaces it", async () => {
  const corrupt = [
    '{"policies": {"agent": {"workers": 2},}}',
    "[]",
    '{"policies": 3}',
    "[".repeat(100_000),
    Buffer.from("\ufeff{}", "utf16le"),
    " ".repeat(4 * 2 ** 20 + 1),
  ];
  for (const content of corrupt) {
    const { store, file } = scratchStore(content);
    const { layer, problems } = store.load("workspace");
    assert.deepEqual([layer, problems.map((problem) => problem.file)], [{}, [file]]);
    await assert.rejects(store.setField("workspace", "agent", "workers", 3), refusal(/^nothing was saved/));
    await assert.rejects(store.unsetTarget("workspace", "agent"), refusal(/^nothing was saved/));
    await assert.rejects(store.save("workspace", {}), refusal(/^nothing was saved/));
    assert.ok(fs.readFileSync(file).equals(Buffer.from(content)));
  }
});

test("a fault in the JSON has its line and column", () => {
  const [{ message, location }] = scratchStore('{\r\n  "é": 1,}').store.load("workspace").problems;
  assert.deepEqual(
    [message, location.line, location.column],
    ["the settings file is not valid: trailing comma", 2, 10],
  );
});

test("something unreadable in the file's place is reported and left alone", async () => {
  const { store, file } = scratchStore();
  fs.mkdirSync(file, { recursive: true });
  assert.deepEqual(codes(store.load("workspace")), ["unreadable-file"]);
  await assert.rejects(store.setField("workspace", "agent", "workers", 3), refusal(/not a regular file/));
});

test("a blank file, or one with null for its policies, is empty", async () => {
  for (const content of ["", "\ufeff\r\n", '{"policies": null}']) {
    const { store, stored } = scratchStore(content);
    assert.deepEqual(store.load("workspace"), { layer: {}, problems: [] });
    await store.setField("workspace", "agent", "workers", 3);
    assert.deepEqual(stored(), { policies: { agent: { workers: 3 } } });
  }
});

test("a BOM is accepted, one bad target spoils no other, and writes keep what is foreign", async () => {
  const withAgent = (fields) =>
    `{"version": 2, "policies": {"review": "off", "__proto__": {"x": [1]}, "agent": {"later": true${fields}}}}`;
  const { store, stored } = scratchStore(`\ufeff${withAgent(', "model": "SMALL"')}`);
  assert.deepEqual(store.load("workspace").layer, { agent: { model: "small" } });
  assert.deepEqual(codes(store.load("workspace")), ["wrong-type", "unknown-target", "unknown-field"]);
  await store.setField("workspace", "agent", "workers", 3);
  assert.deepEqual(stored(), JSON.parse(withAgent(', "model": "SMALL", "workers": 3')));
  await store.save("workspace", { agent: { theme: "dark" } });
  assert.deepEqual(stored(), JSON.parse(withAgent(', "theme": "dark"')));
  await assert.rejects(store.setField("workspace", "review", "mode", "off"), refusal(/must be an object/));
});

test("a repeated key and a missing wrapper are reported", async () => {
  const { store } = scratchStore('{"policies": {"agent": {"workers": 2}, "agent": {"workers": 3}}}');
  assert.deepEqual(store.load("workspace").layer, { agent: { workers: 3 } });
  assert.deepEqual(codes(store.load("workspace")), ["duplicate-key"]);
  await assert.rejects(store.setField("workspace", "review", "mode", "off"), refusal(/"agent" appears twice/));
  assert.deepEqual(codes(scratchStore('{"agent": {"workers": 2}}').store.load("workspace")), ["misplaced-key"]);
});

test("problems past a hundred are counted, and a write cannot make a file too large to read", async () => {
  const policies = Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`t${i}`, {}]));
  const { store } = scratchStore(JSON.stringify({ policies }));
  assert.equal(store.load("workspace").problems.at(100).message, "50 more entries were skipped");
  await assert.rejects(store.setField("workspace", "agent", "theme", "x".repeat(4 * 2 ** 20)), refusal(/4 MiB/));
});

test("the user's file is written through a link, even one to a file that is not there yet", async () => {
  const { store } = scratchStore();
  const real = join(scratchFolder(), "dotfiles/policy.json");
  fs.mkdirSync(dirname(store.userPath));
  fs.symlinkSync(real, store.userPath);
  for (const workers of [2, 3]) {
    await store.setField("user", "agent", "workers", workers);
    assert.equal(JSON.parse(fs.readFileSync(real, "utf8")).policies.agent.workers, workers);
    assert.ok(fs.lstatSync(store.userPath).isSymbolicLink());
  }
});

test("no link takes a workspace's write outside its root", async () => {
  for (const [link, to] of [
    [".demo", ""],
    [".demo", "missing"],
    [".demo/policy.json", "policy.json"],
    [".demo/policy.json.lock", ""],
  ]) {
    const { store, root } = scratchStore();
    const outside = scratchFolder();
    fs.mkdirSync(dirname(join(root, link)), { recursive: true });
    fs.symlinkSync(join(outside, to), join(root, link));
    await assert.rejects(
      store.setField("workspace", "agent", "workers", 2),
      refusal(/outside the workspace|in the way/),
    );
    assert.deepEqual(fs.readdirSync(outside), []);
  }
});

test("a root that is itself a link can be written to", async () => {
  const { root, stored } = scratchStore();
  const link = join(scratchFolder(), "link");
  fs.symlinkSync(root, link);
  await settingsStore(schema, { app: "demo", root: link }).setField("workspace", "agent", "workers", 2);
  assert.deepEqual(stored(), { policies: { agent: { workers: 2 } } });
});
