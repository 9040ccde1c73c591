// Replays journals of any size: each piece is read, folded and forgotten.
import { ConfigError } from "../errors.js";
import type { Recording, RecordingSummary, RecordSpan, ReplaySummary, Skipped, Via } from "../generated/huncho.js";
import { newReader, pushBytes, type Reread } from "../journal/frame.js";
import type { FrameOptions, JournalRecord } from "../journal/types.js";
import { isChanged, outcomeNumber, viaOf } from "../replay/replay.js";
import type * as wasm from "../wasm/index.js";
import { type Folding, hunchoFolding, recordingFolding } from "./folding.js";
import type { AnyRecord } from "./replay.js";
import { type JournalSource, noRecordsError, readSources } from "./sources.js";
import {
  asHuncho,
  type Decides,
  isRecordable,
  type Recordable,
  type RecordingReplayOptions,
  recordedName,
} from "./subject.js";
import { Window } from "./window.js";

export interface StreamOptions extends FrameOptions, RecordingReplayOptions {
  /** How many changed records to keep, from the start: 10 by default. */
  readonly changes?: number | undefined;
  /** Called as reading goes on, with the bytes taken from the sources so far. */
  readonly onProgress?: ((bytes: number) => void) | undefined;
  /** @internal Gives the policy to replay with, once one of its records has been seen. */
  readonly adapt?: ((record: Recording) => Recordable) | undefined;
}

/** A record that would now be decided otherwise. */
export interface Change<R = AnyRecord, O extends string = string> {
  readonly file: string;
  readonly line: number;
  readonly record: R;
  /** The outcome now. */
  readonly outcome: O;
  readonly via: Via;
}

export interface Streamed<R = AnyRecord, O extends string = string> {
  /** The first records that changed. */
  changes: Change<R, O>[];
  /** How many records each policy has in the journals, or in the shard. */
  hunchos: Record<string, number>;
  /** The torn fragments that were passed over. */
  skipped: Skipped[];
}

const recordAt = (span: RecordSpan, reread: Reread): AnyRecord => JSON.parse(new TextDecoder().decode(reread(span)));

/** The first record of `name` among those at hand. */
function sampleOf(name: string, reader: wasm.JournalReader, reread: Reread): Recording | undefined {
  const { length, hunchos } = reader.contents();
  const isThere = hunchos.some(([found]) => found === name);
  for (let index = 0; isThere && index < length; index++) {
    const record = recordAt(reader.span(index) as RecordSpan, reread) as Recording;
    if (record.huncho === name) return record;
  }
  return undefined;
}

/**
 * Replays one journal, or several in order, in memory that grows with keys and not with records.
 * It is an error if they hold no record of the policy.
 */
export function replayJournal<O extends string>(
  sources: JournalSource | readonly JournalSource[],
  huncho: Decides<O>,
  options?: StreamOptions,
): Promise<ReplaySummary & Streamed<JournalRecord, O>>;
export function replayJournal(
  sources: JournalSource | readonly JournalSource[],
  policy: Recordable,
  options?: StreamOptions,
): Promise<RecordingSummary & Streamed<Recording>>;
export function replayJournal(
  sources: JournalSource | readonly JournalSource[],
  policy: Decides | Recordable,
  options?: StreamOptions,
): Promise<ReplaySummary & Partial<RecordingSummary> & Streamed>;
export async function replayJournal(
  sources: JournalSource | readonly JournalSource[],
  policy: Decides | Recordable,
  options: StreamOptions = {},
): Promise<ReplaySummary & Streamed> {
  const { changes: most = 10, onProgress } = options;
  if (!(most >= 0)) throw new ConfigError(`replayJournal: changes is ${String(most)}; give a count, 0 or more`);
  const subject = isRecordable(policy) ? policy : asHuncho(policy, "replayJournal");
  const reader = newReader(options);
  let folding: Folding | undefined;
  try {
    folding = isRecordable(subject) ? recordingFolding(subject, options) : hunchoFolding(subject);
    const name = isRecordable(subject) ? recordedName(subject, options) : subject.name;
    const changes: Change[] = [];
    let { adapt } = options;

    const drain = (file: string, reread: Reread): void => {
      const sample = adapt && sampleOf(name, reader, reread);
      if (adapt && sample) {
        const adapted = recordingFolding(adapt(sample), { ...options, name });
        folding?.free();
        [folding, adapt] = [adapted, undefined];
      }
      const current = folding as Folding;
      current.fold(reader, reread);
      const steps = changes.length < most ? current.rows.steps() : [];
      let indexes: Uint32Array | undefined;
      for (let at = 0; at < steps.length && changes.length < most; at++) {
        const step = steps[at] as number;
        if (!isChanged(step)) continue;
        indexes ??= current.rows.indexes();
        const span = reader.span(indexes[at] as number) as RecordSpan;
        const outcome = current.outcome(outcomeNumber(step));
        changes.push({ file, line: span.line, record: recordAt(span, reread), outcome, via: viaOf(step) });
      }
      current.rewind();
      reader.forgetRecords();
    };

    const list = [sources].flat();
    await readSources(list, onProgress, (file) => {
      const window = new Window();
      reader.start(file);
      return {
        take(piece) {
          pushBytes(reader, piece);
          window.show(piece);
          drain(file, window.reread);
          window.pass();
        },
        end() {
          reader.end();
          drain(file, window.reread);
        },
      };
    });

    const { hunchos: counts, skipped } = reader.contents();
    const hunchos = Object.fromEntries([...reader.hunchosElsewhere().map((other) => [other, 0]), ...counts]);
    if (!Object.hasOwn(hunchos, name)) throw noRecordsError(name, hunchos, list);
    return { ...(folding as Folding).summary(), changes, hunchos, skipped };
  } finally {
    folding?.free();
    reader.free();
  }
}
