import assert from "node:assert/strict";
import { test } from "node:test";
import {
  all,
  any,
  huncho,
  loadHuncho,
  loadPolicy,
  parseJournal,
  policy,
  replay,
  setThresholds,
  stringifyPolicy,
  uncertain,
  violation,
  weighted,
  wrapAnswers,
} from "huncho-wasm";
import { attempt, echo, jsonLines, LABELS, pager, questions, randomAnswers } from "../support/desk.mjs";
import { seeded } from "../support/random.mjs";

const asked = huncho("route", { model: echo }).ask(questions);

/** A random expression that gives a number, as its text and as the function that a person would write for it. */
function number(random, depth) {
  const [label, constant] = [random.pick(LABELS), random.below(5) / 4];
  const leaves = [
    [`${constant}`, () => constant],
    ["urgent.p", (a) => a.urgent.p],
    [`topic.p("${label}")`, (a) => a.topic.p(label)],
    ...["score", "ratio", "level", "levels", "confidence"].map((part) => [`anger.${part}`, (a) => a.anger[part]]),
  ];
  if (depth === 0) return random.pick(leaves);
  const [[x, f], [y, g], [z, h]] = [0, 1, 2].map(() => number(random, random.below(depth)));
  return random.pick([
    [`(${x} + ${y} * ${z})`, (a) => f(a) + g(a) * h(a)],
    [`(${x} - ${y} - -${z})`, (a) => f(a) - g(a) - -h(a)],
    [`(${x} / ${y})`, (a) => f(a) / g(a)],
    [`all(${x}, ${y})`, (a) => all(f(a), g(a))],
    [`any(${x}, ${y}, ${z})`, (a) => any(f(a), g(a), h(a))],
    [
      `weighted([[${x}, 2], [${y}, ${z}]])`,
      (a) =>
        weighted([
          [f(a), 2],
          [g(a), h(a)],
        ]),
    ],
  ]);
}

function boolean(random, depth) {
  const label = random.pick(LABELS);
  const [[x, f], [y, g]] = [0, 1].map(() => number(random, random.below(3)));
  if (depth > 0) {
    const [[s, p], [t, q]] = [0, 1].map(() => boolean(random, depth - 1));
    return random.pick([
      [`(${s} and ${t})`, (a) => p(a) && q(a)],
      [`(${s} or not(${t}))`, (a) => p(a) || !q(a)],
    ]);
  }
  return random.pick([
    ["urgent.yes", (a) => a.urgent.yes],
    ["urgent.yes = false", (a) => !a.urgent.yes],
    [`${x} >= ${y}`, (a) => f(a) >= g(a)],
    [`${x} != ${y}`, (a) => f(a) !== g(a)],
    [`${x} in (0.25..1]`, (a) => f(a) > 0.25 && f(a) <= 1],
    [`${x} in [0, 1]`, (a) => [0, 1].includes(f(a))],
    [`topic.is("${label}", ${x})`, (a) => a.topic.is(label, f(a))],
    [`topic.choice in ["bug", "${label}"]`, (a) => ["bug", label].includes(a.topic.choice)],
    [`uncertain(${x})`, (a) => uncertain(f(a))],
    [`violation([${x}, ${y}], 0.5)`, (a) => violation([f(a), g(a)], 0.5)],
  ]);
}

test("text and the equivalent function agree, live, in replay and after a trip through a file", () => {
  const random = seeded(1);
  let decided = 0;
  for (let round = 0; round < 250; round++) {
    const [entry, exit, select] = [
      boolean(random, random.below(3)),
      boolean(random, 0),
      number(random, random.below(4)),
    ];
    const [text, functions] = [0, 1].map((form) =>
      asked.when(entry[form], "a", { exit: exit[form] }).when(select[form], { enter: 0.5, exit: 0.25 }, "b").else("c"),
    );
    const loaded = loadHuncho(stringifyPolicy(text), { model: echo });
    const records = Array.from({ length: 6 }, () => ({
      huncho: "route",
      key: "k",
      answers: randomAnswers(random),
      outcome: "a",
      previous: "a",
    }));
    const frame = parseJournal(jsonLines(records));
    const resultsOf = (built) => [
      ...records.map(({ answers }) => attempt(() => built.policy.explain(wrapAnswers(answers, questions), "a"))),
      attempt(() => replay(frame, built).transitions),
    ];
    const expected = resultsOf(functions);
    assert.deepEqual(resultsOf(text), expected, stringifyPolicy(text));
    assert.deepEqual(resultsOf(loaded), expected);
    decided += expected.filter((result) => typeof result !== "string").length;
  }
  assert(decided > 1000, "most cases must decide rather than fail");
});

test("text is checked against the questions when it is added", () => {
  assert.throws(() => asked.when("1 - urgnt.p", { enter: 1 }, "page"), {
    name: "ConfigError",
    message: 'policy "route", clause "page": there is no question "urgnt" (line 1, column 5); did you mean "urgent"?',
  });
  assert.throws(() => asked.when(`${"(".repeat(100)}1${")".repeat(100)}`, { enter: 1 }, "page"), {
    name: "ConfigError",
  });
  assert.throws(() => asked.when("1 + ".repeat(5000).concat("1"), { enter: 1 }, "page"), {
    message: /longer than 16384 bytes/,
  });
});

test("without questions, text reads any object, and a missing value is an error", () => {
  const gate = policy("gate").when("risk.score > 5 or flagged", "block").else("allow");
  assert.equal(gate.decide({ risk: { score: 1 }, flagged: true }), "block");
  assert.throws(() => gate.decide({ risk: {}, flagged: true }), {
    name: "AnswerError",
    message: /risk.score is missing/,
  });
});

test("odd names survive being written to a file, and a function cannot be written", () => {
  for (const name of ["no", "1.0", "a: b", 'it\'s "so"', "", "\u2028\u007f\n", "# x", "__proto__", "é"]) {
    const built = huncho(name, { model: echo })
      .ask({ [name]: { type: "choice", instructions: { [name]: [name] }, criteria: { [name]: null } } })
      .when("true", name)
      .else(name);
    const loaded = loadPolicy(stringifyPolicy(built));
    assert.deepEqual([loaded.outline, loaded.questions], [built.policy.outline, built.questions]);
  }
  assert.throws(() => stringifyPolicy(pager()), {
    name: "ConfigError",
    message: /clause "page": a function cannot be written/,
  });
});

test("a file reads the same with a BOM and CRLF, or as JSON", () => {
  const text = "name: p\n\nclauses:\n  - select: x # the risk\n    enter: 0.8\n    outcome: page\n  - outcome: wait\n";
  const json =
    '{"clauses": [{"outcome": "page", "enter": 0.8, "select": "x"}, {"type": "else", "outcome": "wait"}], "name": "p"}';
  for (const variant of [`\ufeff${text.replaceAll("\n", "\r\n")}`, json])
    assert.deepEqual(loadPolicy(variant).outline, loadPolicy(text).outline);
  assert.throws(() => loadHuncho(text, { model: echo }), { name: "ConfigError", message: /no questions/ });
  assert.throws(() => loadPolicy(`name: p\nclauses:\n${"  - { outcome: a }\n".repeat(2001)}`), {
    message: /from 1 to 2000/,
  });

  const thresholds = { enter: 0.9, exit: 0.5 };
  assert.equal(setThresholds(text, 0, thresholds), text.replace("0.8", "0.9\n    exit: 0.5"));
  assert.equal(setThresholds(json, 0, thresholds), json.replace("0.8", '0.9, "exit": 0.5'));
});
