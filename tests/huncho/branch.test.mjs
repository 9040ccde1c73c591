import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryJournal, noul, shape } from "huncho-wasm";
import { asking, echo, pager, urgent } from "../support/desk.mjs";

const child = (options, name = "child") =>
  asking(options, name)
    .when((a) => a.urgent.p, { enter: 0.95, exit: 0.85 }, "call")
    .else("text");

function logging() {
  const requests = [];
  return { requests, model: { ...echo, evaluate: (request) => requests.push(request) && echo.evaluate(request) } };
}

test("a child decides under its parent's key and id, and its record and hook come first", async () => {
  const journal = memoryJournal();
  const hooks = [];
  const options = { journal, onDecision: ({ huncho }) => hooks.push(huncho) };
  const decision = await pager(options)
    .branch({ page: child(options), wait: null })
    .decide({ p: 0.9 }, { key: "T", previous: "call" });
  assert.deepEqual(
    [decision.outcome, decision.path, decision.child.path, decision.child.previous],
    ["text", ["page", "text"], ["text"], undefined],
  );
  assert.deepEqual(
    journal.records.map(({ huncho, outcome, key, parentId }) => [huncho, outcome, key, parentId]),
    [
      ["child", "text", "T", decision.id],
      ["route", "page", "T", undefined],
    ],
  );
  assert.deepEqual(hooks, ["child", "route"]);
});

test("a child's memory stays while it is not chosen, and copies of the parent share it", async () => {
  const route = pager().branch({ page: child() });
  await route.decide({ p: 1 });
  await route.decide({ p: 0 });
  assert.equal((await route.with({}).decide({ p: 0.9 })).outcome, "call");
});

test("a shaped child gets the parent's input, and any other child its state", async () => {
  const parent = pager().shape((p) => ({ p }));
  assert.deepEqual((await parent.branch({ page: child().shape((p) => ({ p, own: true })) }).decide(1)).child.state, {
    p: 1,
    own: true,
  });
  const grandchild = child().shape((state) => ({ p: 1, state }));
  assert.deepEqual((await parent.branch({ page: child().branch({ call: grandchild }) }).decide(1)).child.child.state, {
    p: 1,
    state: { p: 1 },
  });
  const foreign = { decide: async (state, options) => ({ outcome: "far", path: ["far"], state, options }) };
  const { id, path, child: found } = await parent.branch({ page: foreign }, { speculative: true }).decide(1);
  assert.deepEqual([path, found.state, found.options], [["page", "far"], { p: 1 }, { key: "default", parentId: id }]);
});

test("if the parent's write fails, the child does not remember its outcome", async () => {
  let writes = 0;
  const journal = { write: async () => assert(writes++ > 0, "disk full") };
  const route = pager({ journal }).branch({ page: child() });
  await assert.rejects(route.decide({ p: 1 }), /disk full/);
  const retried = await route.decide({ p: 0.9 });
  assert.deepEqual([retried.previous, retried.child.previous, retried.outcome], [undefined, undefined, "text"]);
});

test("a child shared by two parents sees each outcome before its next call", async () => {
  const shared = child();
  const slow = { write: () => new Promise(setImmediate) };
  const decisions = await Promise.all([
    pager({ journal: slow }).branch({ page: shared }).decide({ p: 1 }),
    pager().branch({ page: shared }).decide({ p: 0.9 }),
  ]);
  assert.deepEqual(
    decisions.map(({ outcome }) => outcome),
    ["call", "call"],
  );
});

test("a speculative tree makes one call, and only the chosen children's answers count", async () => {
  const { requests, model } = logging();
  const inner = child({ model }).branch({ call: child({ model }, "grandchild") }, { speculative: true });
  const route = pager({ model }).branch({ page: inner, wait: child({ model }) }, { speculative: true });
  const answer = urgent(1).urgent;
  const decision = await route.decide({
    answers: { urgent: answer, "page.urgent": answer, "page.call.urgent": answer, "wait.urgent": null },
  });
  assert.deepEqual(
    requests.map(({ questions }) => Object.keys(questions)),
    [["urgent", "page.urgent", "page.call.urgent", "wait.urgent"]],
  );
  assert.deepEqual(
    [decision.path, decision.raw, decision.child.child.raw],
    [["page", "call", "call"], urgent(1), urgent(1)],
  );
  assert.deepEqual(
    [decision.child.usage, decision.child.ms, decision.child.provider],
    [{ inputTokens: 0, outputTokens: 0 }, 0, "echo"],
  );
  await assert.rejects(route.decide({ answers: urgent(1) }), { name: "AnswerError" });
});

test("a shaped child of a speculative parent calls for itself, and a clash of ids costs no call", async () => {
  const { requests, model } = logging();
  await pager({ model })
    .branch({ page: child({ model }).shape((state) => state) }, { speculative: true })
    .decide({ p: 1 });
  assert.deepEqual(
    requests.splice(0).map(({ questions }) => Object.keys(questions)),
    [["urgent"], ["urgent"]],
  );
  const clashing = asking({ model })
    .ask({ "page.urgent": noul("?") })
    .else("page")
    .branch({ page: child() }, { speculative: true });
  await assert.rejects(clashing.decide({ p: 1 }), { name: "ConfigError", message: /"page.urgent"/ });
  assert.equal(requests.length, 0);
});

test("an abort ends a call whose foreign child takes no notice of it", async () => {
  const controller = new AbortController();
  const deaf = { decide: () => new Promise(() => controller.abort(new Error("too late"))) };
  const pending = pager().branch({ page: deaf }).decide({ p: 0.9 }, { signal: controller.signal });
  await assert.rejects(pending, /too late/);
});

test("a shape that gives no state is refused", async () => {
  await assert.rejects(
    pager()
      .shape((input) => shape(input))
      .decide({ p: 0.9 }),
    /end it with \.build\(\)/,
  );
  await assert.rejects(
    pager()
      .shape(() => {})
      .decide({ p: 0.9 }),
    /returned nothing/,
  );
});
