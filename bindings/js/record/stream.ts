// Replays journals of any size: each piece is read, folded and forgotten.
import { ConfigError } from "../errors.js";
import type { Recording, RecordingSummary, RecordSpan, ReplaySummary, Skipped, Via } from "../generated/huncho.js";
import type { AnyHuncho } from "../huncho/huncho.js";
import { newReader, pushBytes, type Reread } from "../journal/frame.js";
import type { FrameOptions, JournalRecord } from "../journal/types.js";
import { isChanged, outcomeNumber, viaOf } from "../replay/replay.js";
import { deciderOf, Run } from "../replay/run.js";
import { wasm } from "../wasm/index.js";
import type { AnyRecord } from "./replay.js";
import { type JournalSource, nameOfSource, readSource } from "./sources.js";
import {
  asHuncho,
  type Decides,
  foldOf,
  foldReader,
  isRecordable,
  type Recordable,
  type RecordingReplayOptions,
  recordedName,
} from "./subject.js";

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

/** The fold of either family, as the stream drives it. */
interface Folding {
  fold(reader: wasm.JournalReader, reread: Reread): void;
  readonly rows: { indexes(): Uint32Array; steps(): Uint32Array };
  outcome(number: number): string;
  rewind(): void;
  summary(): ReplaySummary;
  free(): void;
}

function hunchoFolding(huncho: AnyHuncho): Folding {
  const run = new Run(deciderOf(huncho, "replayJournal"));
  const rows = new wasm.ReplayFold();
  return {
    rows,
    fold: (reader) => run.foldReader({ reader }, (feed) => rows.push(feed)),
    outcome: (number) => run.outcomes()[number] as string,
    rewind() {
      run.feed.rewind();
      rows.forgetRows();
    },
    summary: () => rows.summary(run.feed),
    free() {
      run.free();
      rows.free();
    },
  };
}

function recordingFolding(policy: Recordable, options: RecordingReplayOptions): Folding {
  const rows = foldOf(policy, options);
  return {
    rows,
    fold: (reader, reread) => foldReader(rows, reader, reread),
    outcome: (number) => rows.outcome(number),
    rewind: () => rows.rewind(),
    summary: () => rows.summary(),
    free: () => rows.free(),
  };
}

const NEWLINE = 10;

/** The piece at hand, and before it the start of the line that runs into it. */
class Window {
  #carried: Uint8Array[] = [];
  #piece: Uint8Array = new Uint8Array(0);
  #pieceOffset = 0;

  readonly reread: Reread = ({ offset, length }) => {
    const start = offset - this.#pieceOffset;
    if (start >= 0) return this.#piece.subarray(start, start + length);
    const joined = Buffer.concat([...this.#carried, this.#piece.subarray(0, Math.max(start + length, 0))]);
    return joined.subarray(joined.length - Math.max(length, -start)).subarray(0, length);
  };

  show(piece: Uint8Array): void {
    this.#piece = piece;
  }

  /** The piece is about to be overwritten. */
  pass(): void {
    const lineStart = this.#piece.lastIndexOf(NEWLINE) + 1;
    if (lineStart > 0) this.#carried = [];
    this.#carried.push(new Uint8Array(this.#piece.subarray(lineStart)));
    this.#pieceOffset += this.#piece.length;
    this.#piece = new Uint8Array(0);
  }
}

const recordAt = (span: RecordSpan, reread: Reread): AnyRecord => JSON.parse(new TextDecoder().decode(reread(span)));

/** A record of `name` among those at hand, and one that has its run's state and options if there is one. */
function sampleOf(name: string, reader: wasm.JournalReader, reread: Reread): Recording | undefined {
  const { length, hunchos } = reader.contents();
  if (!hunchos.some(([found]) => found === name)) return undefined;
  const records = Array.from({ length }, (_, index) => recordAt(reader.span(index) as RecordSpan, reread) as Recording);
  const own = records.filter(({ huncho }) => huncho === name);
  return own.find(({ start }) => start) ?? own[0];
}

/** @internal */
export function noRecordsError(name: string, hunchos: Readonly<Record<string, number>>, where: string): ConfigError {
  const held = Object.entries(hunchos).map(([held, count]) => JSON.stringify(held) + (count ? ` (${count})` : ""));
  const listed = held.length > 20 ? [...held.slice(0, 20), "…"] : held;
  const holds = held.length === 0 ? "it holds no records at all" : `it holds those of ${listed.join(", ")}`;
  return new ConfigError(`${where} has no record of ${JSON.stringify(name)}; ${holds}`);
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
  const subject = isRecordable(policy) ? policy : asHuncho(policy);
  const reader = newReader(options);
  let folding: Folding | undefined;
  try {
    folding = isRecordable(subject) ? recordingFolding(subject, options) : hunchoFolding(subject);
    const name = isRecordable(subject) ? recordedName(subject, options) : subject.name;
    const changes: Change[] = [];
    let [{ adapt }, bytesRead] = [options, 0];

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
    for (const source of list) {
      const [file, window] = [nameOfSource(source), new Window()];
      reader.start(file);
      const take = (piece: Uint8Array): void => {
        pushBytes(reader, piece);
        window.show(piece);
        drain(file, window.reread);
        window.pass();
      };
      await readSource(source, take, (bytes) => {
        bytesRead += bytes;
        onProgress?.(bytesRead);
      });
      reader.end();
      drain(file, window.reread);
    }

    const { hunchos: counts, skipped } = reader.contents();
    const hunchos = Object.fromEntries([...reader.hunchosElsewhere().map((other) => [other, 0]), ...counts]);
    if (!Object.hasOwn(hunchos, name)) {
      const journal = list.length === 1 ? nameOfSource(list[0] as JournalSource) : "the journal";
      throw noRecordsError(name, hunchos, journal);
    }
    return { ...(folding as Folding).summary(), changes, hunchos, skipped };
  } finally {
    folding?.free();
    reader.free();
  }
}
