// Makes a call of an input, which for `eval` and `test` may be a line of a journal.
import type { Recording } from "../generated/huncho.js";
import type { Policy } from "../policy/policy.js";
import { inputOf } from "../record/input.js";
import { replay } from "../record/replay.js";
import { encoded } from "../record/values.js";
import { isObject } from "../values.js";
import type { Call } from "./calls.js";
import { UsageError } from "./command.js";
import type { Opened } from "./policies.js";

/** A call, the policy that takes it, and the state that it starts from. */
export interface Trial {
  readonly opened: Opened;
  readonly call: Call;
  readonly state: unknown;
  /** Whether it is a later step of a run, which has a state of its own. */
  readonly follows?: boolean;
}

const isRecording = (data: unknown): data is Recording =>
  isObject(data) && typeof data.huncho === "string" && isObject(data.facts ?? data.metrics);

/** The record's own call and state. As in a replay, what it did not keep is never guessed. */
function recordedTrial({ opened: file, call, state, follows }: Trial, line: Recording): Trial {
  const opened = file.asRecorded?.(line) ?? file;
  if (opened.kind === "policy") throw new UsageError(`the record is of the kind "${line.kind}", not "policy"`);
  const given = state === undefined ? line : { ...line, fresh: false, start: state as never };
  const record = follows ? { ...line, fresh: true } : given;
  const named = opened.kind === "dmn" ? opened.policy.decisions.find((name) => name === line.huncho) : undefined;
  const decision = call.decision ?? named;
  const [lack] = replay([record], opened.policy, { name: line.huncho, decision }).notReplayableReasons;
  if (lack) throw new UsageError(`the record is not replayable: ${lack.reason}; write the input out in full`);
  const input = encoded(inputOf(record));
  return { opened, call: { ...call, input, decision }, state: record.fresh ? undefined : record.start };
}

/** Whether `answers` is the name of something that the policy reads. */
const readsAnswers = ({ questions, outline }: Policy<unknown>): boolean =>
  questions
    ? Object.hasOwn(questions, "answers")
    : outline.clauses.some(({ text }) => /\banswers\./.test(text?.read ?? ""));

/** The input may be a line of a journal, or `{ answers, previous }`. */
export function unwrapped(trial: Trial): Trial {
  const { opened, call } = trial;
  const { input } = call;
  if (isRecording(input)) return recordedTrial(trial, input);
  if (opened.kind !== "policy" || readsAnswers(opened.policy) || !isObject(input) || !isObject(input.answers))
    return trial;
  return { ...trial, call: { ...call, input: input.answers, previous: call.previous ?? (input.previous as string) } };
}
