import {
  calibrate,
  fileJournal,
  fileLabels,
  openJournal,
  parseJournal,
  policy,
  readJournal,
  replay,
  sweep,
} from "huncho-wasm";
import { seeded } from "../../tests/support/random.mjs";
import { answersOf, desk, grid, journalOf, model, newPath, route, stateOf, withClauses } from "../support/desk.mjs";
import { textOf } from "../support/inputs.mjs";
import * as plain from "../support/plain.mjs";

const stricter = { enter: 0.9, exit: 0.7 };

function deciding(inFlight, journaled) {
  const states = Array.from({ length: 3000 }, (_, n) => stateOf(n));
  async function drive(decider) {
    const outcomes = [];
    const lane = async (_, first) => {
      for (let n = first; n < states.length; n += inFlight)
        outcomes[n] = (await decider.decide(states[n], { key: `${first}/${n % 997}` })).outcome;
    };
    await Promise.all(Array.from({ length: inFlight }, lane));
    return outcomes;
  }
  return {
    n: states.length,
    ours: () => drive(route(journaled && { journal: fileJournal(newPath()) })),
    theirs: () => drive(plain.decider(desk, model, journaled && newPath())),
  };
}

function judging(form) {
  const [n, random, built] = [1_000_000, seeded(3), withClauses(policy("bench"), form)];
  const pool = Array.from({ length: 1024 }, () => plain.wrap(answersOf(random), desk.questions));
  const ours = () => {
    let outcome;
    for (let index = 0; index < n; index++) outcome = built.decide(pool[index & 1023], outcome);
    return outcome;
  };
  const theirs = () => {
    let outcome;
    for (let index = 0; index < n; index++) outcome = plain.decide(desk, pool[index & 1023], outcome).outcome;
    return outcome;
  };
  return { n, ours, theirs };
}

function replayingFile(n, shape) {
  const [{ path }, built] = [journalOf(n, shape), route().with({ page: stricter })];
  return {
    n,
    ours: async () => replay(await openJournal(path), built).changed,
    theirs: async () => plain.replay(await plain.read(path), plain.retuned(desk, stricter)).changed,
  };
}

function loaded(n, labelled) {
  const text = textOf("journal", n);
  return {
    n,
    frame: parseJournal(text),
    records: plain.parse(text),
    labels: labelled && plain.parse(textOf("labels", n)),
  };
}

function replaying(from, form) {
  const { n, records, ...rest } = loaded(100_000);
  const built = route({}, form);
  return {
    n,
    ours: () => replay(rest[from] ?? records, built.with({ page: stricter })).changed,
    theirs: () => plain.replay(records, plain.retuned(desk, stricter)).changed,
  };
}

const shuffled = (object, random) =>
  Object.fromEntries(
    Object.entries(object)
      .map((entry) => [random(), entry])
      .sort(([a], [b]) => a - b)
      .map(([, entry]) => entry),
  );
const score = ({ n, brier }) => [n, brier.toFixed(9)];

export default {
  decide: () => deciding(1, false),
  "decide-journaled": () => deciding(64, true),
  "decide-journaled-serial": () => deciding(1, true),
  policy: () => judging("select"),
  "policy-text": () => judging("text"),
  "replay-file": () => replayingFile(200_000),
  "replay-file-small": () => replayingFile(500),
  "replay-file-17-digits": () =>
    replayingFile(100_000, {
      round: (p) => p,
      line: (record) => JSON.stringify(record, null, 1).replace(/\n */g, " "),
    }),
  "replay-file-with-state": () =>
    replayingFile(100_000, { line: (record) => JSON.stringify({ ...record, state: stateOf(record.ms) }) }),
  "replay-file-shuffled": () =>
    replayingFile(100_000, { line: (record, random) => JSON.stringify(shuffled(record, random)) }),
  "replay-records": () => replaying("records"),
  "replay-again": () => replaying("frame"),
  "replay-again-text": () => replaying("frame", "text"),
  "read-journal"() {
    const { path } = journalOf(100_000);
    return {
      n: 100_000,
      ours: async () => (await readJournal(path)).length,
      theirs: async () => (await plain.read(path)).length,
    };
  },
  async "frame-records"() {
    const frame = await openJournal(journalOf(50_000).path);
    return { n: frame.length, ours: () => Array.from(frame).length };
  },
  sweep() {
    const { n, frame, records } = loaded(20_000);
    const pairs = grid.flatMap((enter) => grid.filter((exit) => exit <= enter).map((exit) => ({ enter, exit })));
    const ours = () =>
      sweep(frame, route(), { outcome: "page", enter: grid, exit: grid }).rows.map(({ chosen }) => chosen);
    return { n, ours, theirs: () => plain.sweep(records, desk, pairs) };
  },
  "calibrate-files"() {
    const { path, labels } = journalOf(200_000, { labelled: true });
    return {
      n: 200_000,
      ours: async () =>
        score(await calibrate(await openJournal(path), { question: "urgent", outcome: fileLabels(labels) })),
      theirs: async () => score(plain.calibrate(await plain.read(path), await plain.read(labels), "urgent")),
    };
  },
  "calibrate-records"() {
    const { n, records, labels } = loaded(100_000, true);
    return {
      n,
      ours: () => score(calibrate(records, { question: "urgent", outcome: labels })),
      theirs: () => score(plain.calibrate(records, labels, "urgent")),
    };
  },
};
