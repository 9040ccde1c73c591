// Takes what really happened, in whichever form it comes, to the core's join.
import { AnswerError, ConfigError } from "../errors.js";
import { isMissing } from "../files.js";
import { Frame, pushFile } from "../journal/frame.js";
import { warnOfSkipped } from "../journal/objects.js";
import type { JournalRecord } from "../journal/types.js";
import type { Records } from "../replay/run.js";
import { described, isObject } from "../values.js";
import * as wasm from "../wasm/index.js";
import { writeTexts } from "../wasm/texts.js";
import { type Label, type Labels, labelFiles } from "./labels.js";

/** Says of a record whether the outcome or the answer in question was right, or undefined if that is unknown. */
export type TruthCallback = (record: JournalRecord) => boolean | undefined;

/** Labels that are at hand. With a store of them instead, the result is a promise. */
export type TruthAtHand = readonly Label[] | TruthCallback;

const AT_ONCE = 512;

const isStore = (truth: unknown): truth is Pick<Labels, "read"> =>
  typeof (truth as Labels | undefined)?.read === "function";

const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

function addLabels(set: wasm.LabelSet, labels: readonly Label[]): void {
  if (!Array.isArray(labels))
    throw new ConfigError(
      `the labels are ${described(labels)}; give a list, a function or a store such as fileLabels(path)`,
    );
  for (let start = 0; start < labels.length; start += AT_ONCE) {
    const texts = new Array<string | undefined>(3 * Math.min(AT_ONCE, labels.length - start));
    for (let index = start, at = 0; at < texts.length; index++) {
      const label: unknown = labels[index];
      if (!isObject(label))
        throw new AnswerError(`labels[${index}] is ${described(label)}; a label is { id, t, truth }`);
      const { id, t, truth } = label;
      texts[at++] = textIn(id);
      texts[at++] = textIn(t instanceof Date ? t.toJSON() : t);
      texts[at++] = truth === true ? "true" : truth === false ? "false" : JSON.stringify(truth);
    }
    set.add(writeTexts(texts));
  }
}

async function readStore(set: wasm.LabelSet, store: Pick<Labels, "read">): Promise<void> {
  const source = labelFiles.get(store.read);
  if (!source) return addLabels(set, await store.read());
  using reader = new wasm.LabelReader(source.file);
  try {
    await pushFile(reader, source.file);
    for (const skipped of reader.finish(set)) (source.onSkip ?? warnOfSkipped)(skipped);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

function joinIds(truths: wasm.Truths, records: readonly JournalRecord[]): void {
  for (let start = 0; start < records.length; start += AT_ONCE) {
    const ids = new Array<string | undefined>(Math.min(AT_ONCE, records.length - start));
    for (let at = 0; at < ids.length; at++) ids[at] = textIn(records[start + at]?.id);
    truths.joinIds(writeTexts(ids));
  }
}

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
  if (truth === undefined || typeof truth === "function") {
    using truths = new wasm.Truths(truth && verdicts(records, truth, concerns));
    return use(truths);
  }
  const finish = (set: wasm.LabelSet): T => {
    using truths = records instanceof Frame ? set.joinFrame(records.reader) : set.joinList();
    if (!(records instanceof Frame)) joinIds(truths, records);
    return use(truths);
  };
  const fromStore = async (store: Pick<Labels, "read">): Promise<T> => {
    using set = new wasm.LabelSet();
    await readStore(set, store);
    return finish(set);
  };
  if (isStore(truth)) return fromStore(truth);
  using set = new wasm.LabelSet();
  addLabels(set, truth);
  return finish(set);
}
