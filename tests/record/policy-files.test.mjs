import assert from "node:assert/strict";
import { test } from "node:test";
import { choice, huncho, loadPolicy, noul, policy, setThresholds, stringifyPolicy } from "huncho-wasm";
import { parse } from "yaml";
import { echo } from "../support/desk.mjs";

test("keys of any length are written so that they load, here and in another YAML reader", () => {
  for (const length of [998, 1000, 1001, 1023, 1024, 5000])
    for (const letter of ["k", "é", '"']) {
      const long = letter.repeat(length);
      const built = huncho("p", { model: echo })
        .ask({ [long]: noul({ [long]: { [long]: 1 } }), topic: choice("Which?", { [long]: "one", b: "two" }) })
        .else(long);
      const text = stringifyPolicy(built);
      assert.deepEqual(loadPolicy(text).questions, built.questions);
      assert.deepEqual(parse(text).questions, built.questions);
    }
});

test("a policy that no file can hold is refused when it is written, not when it is read", () => {
  const asking = (question) => huncho("p", { model: echo }).ask({ question }).else("wait");
  const deep = Array.from({ length: 126 }).reduce((inner) => [inner], "text");
  for (const [built, message] of [
    [policy("p"), /"p" cannot be written to a file: there are 0 clauses/],
    [asking({ ...noul("Why?"), weight: 2 }), /cannot be written to a file: unknown key "weight"/],
    [asking(noul(deep)), /nest|recursion/],
  ])
    assert.throws(() => stringifyPolicy(built), { name: "ConfigError", message });
});

const LAYOUTS = {
  block: "  - select: x # why\n    enter: 0.8 # high\n    exit: 0.6 # low\n    outcome: a\n",
  "exit first": "  - exit: 0.6\n    select: x\n    enter: 0.8\n    outcome: a\n",
  "a blank exit": "  - select: x\n    enter: 0.8\n    exit:\n    outcome: a\n",
  "a null exit": "  - { select: x, enter: 0.8, exit: null, outcome: a }\n",
  flow: "  - { exit: 0.6, select: x, enter: 0.8, outcome: a }\n  - { select: y, outcome: b, enter: 0.8, exit: 0.6 }\n",
  json: '  - {"select":"x","enter":0.8,"exit":0.6,"outcome":"a"}\n',
  aliases: `  - { select: x, enter: &high 0.8, exit: 0.6, outcome: a }
  - { test: y > 1, outcome: t }
  - { select: y, enter: *high, exit: *high, outcome: b }
  - select: z
    enter: *high
    outcome: c
`,
  merges: `  - &base { select: x, enter: 0.8, exit: 0.6, outcome: a }
  - { <<: *base, outcome: b }
  - <<: *base
    select: y
`,
};

for (const [layout, clauses] of Object.entries(LAYOUTS)) {
  test(`setThresholds changes one clause and keeps the comments: ${layout}`, () => {
    for (const newline of ["\n", "\r\n"]) {
      const text = `# Reviewed.\nname: p\nclauses:\n${clauses}  - outcome: z # else\n`.replaceAll("\n", newline);
      const before = loadPolicy(text).outline.clauses.map(({ thresholds }) => thresholds);
      for (const index of [...before.keys()].filter((at) => before[at]))
        for (const thresholds of [{ enter: 0.9, exit: 0.5 }, { enter: 0.9 }, { enter: 0.8, exit: 0 }, { enter: 0.1 }]) {
          const edited = setThresholds(text, index, thresholds);
          assert.deepEqual(
            loadPolicy(edited).outline.clauses.map((clause) => clause.thresholds),
            before.with(index, thresholds),
          );
          assert.deepEqual(edited.match(/# \w+/g), text.match(/# \w+/g), edited);
          assert.equal(/(?<!\r)\n/.test(edited), newline === "\n");
        }
    }
  });
}

test("setThresholds writes the file anew where a whole clause is an alias", () => {
  const text = "name: p\nclauses:\n  - &same { select: x, enter: 0.8, outcome: a }\n  - *same\n";
  const { clauses } = loadPolicy(setThresholds(text, 1, { enter: 0.9 })).outline;
  assert.deepEqual(
    clauses.map(({ thresholds }) => thresholds.enter),
    [0.8, 0.9],
  );
});
