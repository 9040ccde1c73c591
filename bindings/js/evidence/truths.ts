// Takes what really happened, in whichever form it comes, to the core's join.
import { AnswerError, ConfigError } from "../errors.js";
import { Frame, pushFile } from "../journal/frame.js";
import { warnOfSkipped } from "../journal/objects.js";
import { isMissing } from "../journal/pieces.js";
import type { JournalRecord } from "../journal/types.js";
import type { Records } from "../replay/run.js";
import { described, isObject } from "../values.js";
import { freeing, wasm } from "../wasm/index.js";
import { type Label, type Labels, labelFiles } from "./labels.js";

/** Says of a record whether the outcome or the answer in question was right, or undefined if that is unknown. */
export type TruthCallback = (record: JournalRecord) => boolean | undefined;

/** Labels that are at hand. With a store of them instead, the result is a promise. */
export type TruthAtHand = readonly Label[] | TruthCallback;

const LABELS_AT_ONCE = 4096;

export const isStore = (truth: unknown): truth is Pick<Labels, "read"> =>
  typeof (truth as Labels | undefined)?.read === "function";

function addLabels(set: wasm.LabelSet, labels: readonly Label[]): void {
  if (!Array.isArray(labels))
    throw new ConfigError(
      `the labels are ${described(labels)}; give a list, a function or a store such as fileLabels(path)`,
    );
  for (let start = 0; start < labels.length; start += LABELS_AT_ONCE) {
    const some: readonly Label[] = labels.slice(start, start + LABELS_AT_ONCE);
    const odd = some.findIndex((label) => !isObject(label));
    if (odd >= 0)
      throw new AnswerError(`labels[${start + odd}] is ${described(some[odd])}; a label is { id, t, truth }`);
    const times = new Float64Array(some.map(({ t }) => Date.parse(t)));
    set.add(JSON.stringify(some.map(({ id }) => id)), times, JSON.stringify(some.map(({ truth }) => truth)));
  }
}

async function readStore(set: wasm.LabelSet, store: Pick<Labels, "read">): Promise<void> {
  const source = labelFiles.get(store.read);
  if (!source) return addLabels(set, await store.read());
  const reader = new wasm.LabelReader(source.file);
  try {
    await pushFile(reader, source.file);
    for (const skipped of reader.finish(set)) (source.onSkip ?? warnOfSkipped)(skipped);
  } catch (error) {
    if (!isMissing(error)) throw error;
  } finally {
    reader.free();
  }
}

const join = (set: wasm.LabelSet, records: Records): wasm.Truths =>
  records instanceof Frame
    ? set.joinFrame(records.reader)
    : set.joinIds(JSON.stringify(records.map((record) => record?.id)));

function verdicts(records: Records, callback: TruthCallback, concerns: (record: JournalRecord) => boolean): Int8Array {
  const codes = new Int8Array(records.length);
  let index = 0;
  for (const record of records) {
    const verdict: unknown = concerns(record) ? callback(record) : undefined;
    if (verdict != null && typeof verdict !== "boolean") {
      throw new ConfigError(
        `the truth function returned ${described(verdict)}; return true, false or undefined, synchronously`,
      );
    }
    codes[index++] = verdict == null ? -1 : +verdict;
  }
  return codes;
}

/** Runs `use` with the truth about each record. A callback is asked only about the records that `concerns` picks. */
export function withTruths<T>(
  records: Records,
  truth: TruthAtHand | Pick<Labels, "read"> | undefined,
  concerns: (record: JournalRecord) => boolean,
  use: (truths: wasm.Truths) => T,
): T | Promise<T> {
  if (truth === undefined) return freeing(new wasm.Truths(), use);
  if (typeof truth === "function") return freeing(new wasm.Truths(verdicts(records, truth, concerns)), use);
  const finish = (set: wasm.LabelSet): T => freeing(join(set, records), use);
  if (isStore(truth)) {
    const set = new wasm.LabelSet();
    return readStore(set, truth)
      .then(() => finish(set))
      .finally(() => set.free());
  }
  return freeing(new wasm.LabelSet(), (set) => {
    addLabels(set, truth);
    return finish(set);
  });
}
