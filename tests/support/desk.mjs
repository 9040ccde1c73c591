// A small support desk that many tests share.
import { choice, huncho, noul, score } from "huncho-wasm";

export const urgent = (p) => ({ urgent: { type: "noul", noul: p } });

/** A model that answers with the `answers` of the state or, if that has none, with its `p` for every question. */
export const echo = {
  provider: "echo",
  id: "echo-1",
  async evaluate({ state, questions }) {
    const answers =
      state.answers ?? Object.fromEntries(Object.keys(questions).map((id) => [id, { type: "noul", noul: state.p }]));
    return { provider: "echo", model: "echo-1", answers, usage: { inputTokens: 5, outputTokens: 1 }, ms: 3 };
  },
};

export const asking = (options, name = "route") =>
  huncho(name, { model: echo, ...options }).ask({ urgent: noul("Now?") });

export const pager = (options, name) =>
  asking(options, name)
    .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
    .else("wait");

export const record = (key, p, outcome, more) => ({ huncho: "route", key, answers: urgent(p), outcome, ...more });

export const jsonLines = (objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join("");

export const LABELS = ["billing", "bug", "other"];

export const questions = {
  urgent: noul("Now?"),
  topic: choice("Which team?", LABELS),
  anger: score("How upset?", ["calm", "cross", "furious"]),
};

/** Answers to `questions`, on a coarse grid so that values often land on thresholds. */
export function randomAnswers(random) {
  const p = () => (random() < 0.8 ? random.below(11) / 10 : random());
  const listed = LABELS.filter(() => random() < 0.9).sort(() => random() - 0.5);
  return {
    ...urgent(p()),
    topic: {
      type: "choice",
      choice: random.pick(LABELS),
      probabilities: Object.fromEntries(listed.map((label) => [label, p()])),
      confidence: p(),
    },
    anger: { type: "score", score: p() * 2, probabilities: { 0: p(), 1: p(), 2: p() }, confidence: p() },
  };
}

const OUTCOMES = ["page", "billing", "soothe", "wait"];

/** Records with restarts, supplied and retired outcomes, and another huncho's records among them. */
export function randomRecords(random, n, keys = 12) {
  return Array.from({ length: n }, (_, index) => ({
    id: `d-${index}`,
    huncho: random() < 0.1 ? "other" : "route",
    key: `T-${random.below(keys)}`,
    answers: randomAnswers(random),
    outcome: random.pick([...OUTCOMES, "retired"]),
    ...(random() < 0.7 && { previous: random.pick([...OUTCOMES, "retired"]) }),
    ...(random() < 0.2 && { previousFrom: "caller" }),
  }));
}

/** A huncho with one numeric clause for "swept" among others that share outcomes, hold, and sometimes fail. */
export function randomHuncho(random, { failing = false } = {}) {
  const selectors = [
    (a) => a.urgent.p,
    (a) => a.anger.ratio,
    (a) => a.topic.p("bug"),
    "1 - urgent.p",
    (a) => a.topic.probabilities.billing ?? 0,
  ];
  const tests = [(a) => a.topic.is("billing", 0.4), (a) => a.anger.level === 2, "urgent.yes", 'topic.choice = "other"'];
  if (failing) {
    selectors.push((a) => (a.urgent.p === 0.9 && a.topic.confidence === 0 ? Number.NaN : a.urgent.p));
    tests.push((a) => (a.urgent.p === 0.1 && a.topic.confidence === 1 ? a.missing.p : a.urgent.yes));
  }
  const count = 1 + random.below(5);
  const swept = random.below(count);
  let built = huncho("route", { model: echo }).ask(questions);
  for (let index = 0; index < count; index++) {
    const enter = (3 + random.below(8)) / 10;
    const outcome = index === swept ? "swept" : random.pick(OUTCOMES);
    if (index === swept || random() < 0.6)
      built = built.when(random.pick(selectors), { enter, exit: enter - random.below(4) / 10 }, outcome);
    else built = built.when(random.pick(tests), outcome, random() < 0.7 ? { exit: random.pick(tests) } : undefined);
  }
  return failing && random() < 0.1 ? built : built.else(random.pick([...OUTCOMES, "swept"]));
}

/** What `run` gives, or the name of the error that it throws. */
export function attempt(run) {
  try {
    return run();
  } catch (error) {
    return error.name;
  }
}
