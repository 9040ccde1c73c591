import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { sha256, shape, stableStringify } from "huncho-wasm";

test("stableStringify sorts keys by UTF-16 unit, and treats odd values as JSON does", () => {
  assert.equal(
    stableStringify({ 2: 0, 10: -0, "\ue000": 1e21, "😀": "\ud800" }),
    '{"10":0,"2":0,"😀":"\\ud800","\ue000":1e+21}',
  );
  assert.equal(
    stableStringify({
      a: undefined,
      b() {},
      c: [undefined, Number.NaN, Symbol("x")],
      d: new Map([[1, 2]]),
      e: new Array(1),
    }),
    '{"c":[null,null,null],"d":{},"e":[null]}',
  );
  const keyed = { toJSON: (key) => key };
  assert.deepEqual([keyed, [keyed], { k: keyed }, undefined].map(stableStringify), [
    '""',
    '["0"]',
    '{"k":"k"}',
    "null",
  ]);
  assert.equal(stableStringify({ 'a"\n': "b\\\u007f\u2028" }), JSON.stringify({ 'a"\n': "b\\\u007f\u2028" }));
  assert.throws(() => stableStringify(1n), TypeError);
});

test("a cycle or extreme nesting is a clear error, and a repeated value is neither", () => {
  const shared = {};
  assert.equal(stableStringify([shared, shared]), "[{},{}]");
  shared.self = shared;
  assert.throws(() => stableStringify(shared), { name: "TypeError", message: /circular at "self"/ });
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  assert.equal(stableStringify(nested(1000)).length, 2000);
  assert.throws(() => stableStringify(nested(1001)), { name: "TypeError", message: /more than 1000 deep/ });
});

test("sha256 agrees with Node's at every size", async () => {
  for (const text of ["", "é\ud800😀", "x".repeat(55), "x".repeat(64), "漢".repeat(400_000)]) {
    assert.equal(await sha256(text), createHash("sha256").update(text).digest("hex"));
  }
});

test("shape's steps leave their input as it was", () => {
  const start = shape({ a: 1, b: 2, c: 3 });
  assert.deepEqual(Object.entries(start.pick("c", "a", "toString").build()), [
    ["c", 3],
    ["a", 1],
    ["toString", undefined],
  ]);
  assert.deepEqual(Object.entries(start.rename({ a: "z" }).omit("b").build()), [
    ["z", 1],
    ["c", 3],
  ]);
  assert.deepEqual(start.rename({ a: "c" }).build(), { b: 2, c: 3 });
  assert.deepEqual(start.redact("a", "d").add("b", 5).build(), { a: "[redacted]", b: 5, c: 3, d: "[redacted]" });
  assert.deepEqual(start.build(), { a: 1, b: 2, c: 3 });
  assert.notEqual(start.build(), start.build());
});

test("truncate keeps both ends, and cuts between code points", () => {
  const cut = (text, max) => shape({ text }).truncate("text", max).build().text;
  assert.deepEqual(
    [cut("abcdefgh", 3.9), cut("abc", 0), cut("abc", 3), cut("abc", -1), cut(12345, 1)],
    ["ab[...5 omitted...]h", "[...3 omitted...]", "abc", "abc", 12345],
  );
  assert.equal(cut("😀😀😀😀😀", 6), "😀[...6 omitted...]😀");
});

test("a list in place of a shape's keys is refused, as it would hide nothing", () => {
  for (const step of ["pick", "omit", "redact"])
    assert.throws(() => shape({ card: 1 })[step](["card"]), { name: "ConfigError", message: /give each by itself/ });
  assert.deepEqual(shape({ 1: "a", b: 2 }).omit(1).build(), { b: 2 });
});
