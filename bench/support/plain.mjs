// The peer: each job in plain JavaScript, by the methods that huncho 0.5.0 uses. It checks no answer.
import { appendFile, readFile } from "node:fs/promises";

export function wrap(raw, questions) {
  const answers = {};
  for (const id in questions) {
    const { type, noul, choice, probabilities, confidence } = raw[id];
    answers[id] =
      type === "noul" ? { p: noul, yes: noul >= 0.5 } : { choice, confidence, p: (label) => probabilities[label] ?? 0 };
  }
  return answers;
}

export function decide({ clauses, fallback }, answers, previous) {
  for (const { select, enter, exit, outcome } of clauses) {
    const value = select(answers);
    if (value >= enter) return { outcome, via: "enter" };
    if (value >= exit && previous === outcome) return { outcome, via: "hold" };
  }
  return { outcome: fallback, via: "else" };
}

export const retuned = (policy, pair) => ({
  ...policy,
  clauses: policy.clauses.with(0, { ...policy.clauses[0], ...pair }),
});

export const parse = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const read = async (path) => parse(await readFile(path, "utf8"));

export function replay(records, policy) {
  const [latest, results] = [new Map(), []];
  let changed = 0;
  for (const record of records) {
    if (record.huncho !== policy.name) continue;
    const { outcome, via } = decide(
      policy,
      wrap(record.answers, policy.questions),
      latest.get(record.key) ?? record.previous,
    );
    latest.set(record.key, outcome);
    results.push({ record, outcome, via, changed: outcome !== record.outcome });
    if (outcome !== record.outcome) changed++;
  }
  return { results, changed };
}

export const sweep = (records, policy, pairs) =>
  pairs.map(
    (pair) =>
      replay(records, retuned(policy, pair)).results.filter(({ outcome }) => outcome === policy.clauses[0].outcome)
        .length,
  );

/** The Brier score and the bins only, where ours also gives log loss, calibration error and AUC. */
export function calibrate(records, labels, question) {
  const latest = new Map();
  for (const { id, t, truth } of labels) {
    const time = Date.parse(t);
    if (!(latest.get(id)?.time > time)) latest.set(id, { time, truth });
  }
  const bins = Array.from({ length: 10 }, () => ({ n: 0, said: 0, observed: 0 }));
  let [n, squares] = [0, 0];
  for (const { id, answers } of records) {
    const [p, label] = [answers[question]?.noul, latest.get(id)];
    if (p === undefined || !label) continue;
    const bin = bins[Math.min(9, Math.floor(p * 10))];
    bin.n++;
    bin.said += p;
    bin.observed += label.truth;
    n++;
    squares += (p - label.truth) ** 2;
  }
  return { n, brier: squares / n, bins };
}

const sorted = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

const hex = (digest) => globalThis.Buffer?.from(digest).toString("hex") ?? new Uint8Array(digest).toHex();
const bytes = (text) => globalThis.Buffer?.from(text) ?? new TextEncoder().encode(text);
const hash = async (value) => hex(await crypto.subtle.digest("SHA-256", bytes(JSON.stringify(value, sorted))));

export function decider(policy, model, path) {
  const latest = new Map();
  let writing = Promise.resolve();
  return {
    async decide(state, { key }) {
      const { answers, ...cost } = await model.evaluate({ state, questions: policy.questions });
      const previous = latest.get(key);
      const decision = decide(policy, wrap(answers, policy.questions), previous);
      latest.set(key, decision.outcome);
      const [stateHash, questionsHash] = await Promise.all([hash(state), hash(policy.questions)]);
      const record = {
        id: crypto.randomUUID(),
        huncho: policy.name,
        key,
        stateHash,
        questionsHash,
        answers,
        ...decision,
        previous,
        ...cost,
      };
      if (path) {
        writing = writing.then(() => appendFile(path, `${JSON.stringify({ t: new Date(), ...record })}\n`));
        await writing;
      }
      return record;
    },
  };
}
