import assert from "node:assert/strict";
import { test } from "node:test";
import { all, any, ConfigError, HunchoError, PolicyError, policy, uncertain, violation } from "huncho-wasm";

const band = policy("p")
  .when((a) => a.x, { enter: 0.8, exit: 0.6 }, "page")
  .else("wait");

test("with no active clause and no else, the error has its fixed text", () => {
  assert.throws(() => policy("gate").decide({}), {
    name: "PolicyError",
    message: 'policy "gate": no clause matched and there is no else',
  });
});

test("builders leave the policy that they were called on as it was", () => {
  band
    .with({ page: { enter: 0.95 } })
    .when(() => true, "always")
    .else("other");
  assert.deepEqual([band.decide({ x: 0.8 }), band.decide({ x: 0 })], ["page", "wait"]);
});

test("bad thresholds are refused where they are written", () => {
  for (const thresholds of [
    { enter: Number.NaN },
    { enter: 1 / 0 },
    { enter: "0.8" },
    { enter: 0.5, exit: 0.6 },
    { enter: 1, exit: null },
    { entre: 1 },
    null,
    0.8,
  ]) {
    assert.throws(() => band.when((a) => a.x, thresholds, "other"), { name: "ConfigError", message: /clause "other"/ });
    assert.throws(() => band.with({ page: thresholds }), { name: "ConfigError", message: /"page"/ });
  }
});

test("later functions do not run, and an exit test runs only for a held clause that does not enter", () => {
  const calls = [];
  const noting = (name) => (a) => calls.push(name) && a[name];
  const built = policy("p")
    .when(noting("enter"), "page", { exit: noting("exit") })
    .when(noting("later"), "other")
    .else("wait");
  const callsOf = (answers, previous) => built.decide(answers, previous) && calls.splice(0);
  assert.deepEqual(callsOf({ enter: true }, "page"), ["enter"]);
  assert.deepEqual(callsOf({ exit: true }, "page"), ["enter", "exit"]);
  assert.deepEqual(callsOf({ exit: true }, "wait"), ["enter", "later"]);
});

test("NaN never fails open", () => {
  for (const run of [
    () => band.decide({ x: Number.NaN }),
    () => any(0.99, Number.NaN),
    () => all(null),
    () => violation([undefined]),
    () => uncertain("0.5"),
  ]) {
    assert.throws(run, { name: "AnswerError" });
  }
  assert.throws(
    () =>
      policy("p")
        .when(() => Number.NaN, "block")
        .else("allow")
        .decide({}),
    { name: "AnswerError", message: /clause "block"/ },
  );
});

test("a promise or a non-number from a function is an error, not a value", () => {
  for (const x of [null, undefined, "0.9", true, Promise.resolve(1)])
    assert.throws(() => band.decide({ x }), { name: "ConfigError" });
  const asynchronous = () => Promise.reject(new Error("never awaited"));
  assert.throws(() => policy("p").when(asynchronous, "page").decide({}), { name: "ConfigError", message: /a promise/ });
  assert.throws(
    () =>
      policy("p")
        .when(() => false, "page", { exit: asynchronous })
        .decide({}, "page"),
    { name: "ConfigError" },
  );
});

test("with names the nearest outcome to a misspelt one, and takes a row of a sweep", () => {
  assert.throws(() => band.with({ pgae: { enter: 1 } }), { name: "ConfigError", message: /did you mean "page"/ });
  assert.equal(band.with({ page: { enter: 0.5, exit: 0.5, f1: 1, current: false } }).decide({ x: 0.5 }), "page");
});

test("explain gives each clause's value, thresholds and status", () => {
  const built = band.when((a) => a.x > 0.5, "soon").when((a) => a.missing.p, { enter: 1 }, "never");
  const brief = ({ outcome, via, clauses }) => [outcome, via, ...clauses.map(({ value, status }) => [value, status])];
  assert.deepEqual(brief(built.explain({ x: 0.7 }, "page")), [
    "page",
    "hold",
    [0.7, "held"],
    [true, "not-reached"],
    [undefined, "not-reached"],
  ]);
  assert.deepEqual(brief(built.explain({ x: 0.55 }, "page")), [
    "soon",
    "enter",
    [0.55, "released"],
    [true, "entered"],
    [undefined, "not-reached"],
  ]);
  assert.deepEqual(band.explain({ x: 0.7 }).clauses, [
    {
      outcome: "page",
      value: 0.7,
      enter: 0.8,
      exit: 0.6,
      status: "missed",
      why: "0.7 is below enter 0.8, and this was not the previous outcome",
    },
  ]);
  assert.throws(() => built.explain({ x: 0 }), TypeError);
});

test("check compares a function with itself only", () => {
  const x = (a) => a.x;
  const looseFirst = (second) =>
    policy("p").when(x, { enter: 0.5 }, "soon").when(second, { enter: 0.9 }, "page").else("wait");
  assert.deepEqual(
    looseFirst(x)
      .check()
      .map(({ code }) => code),
    ["never-wins"],
  );
  assert.deepEqual(looseFirst((a) => a.y).check(), []);
});

test("isInstance knows an error from another copy of the package", () => {
  const foreign = Object.create({ [Symbol.for("huncho.error")]: "PolicyError" });
  assert.deepEqual(
    [HunchoError, PolicyError, ConfigError].map(({ isInstance }) => isInstance(foreign)),
    [true, true, false],
  );
  assert.deepEqual([new Error("x"), null, "PolicyError"].filter(HunchoError.isInstance), []);
  const own = new ConfigError("x");
  assert.deepEqual(
    [own.name, own instanceof HunchoError, own[Symbol.for("huncho.error")]],
    ["ConfigError", true, "ConfigError"],
  );
});
