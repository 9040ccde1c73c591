import { ConfigError } from "../errors.js";
import type { RecordSpan } from "../generated/huncho.js";
import { countOrZero, described } from "../values.js";
import * as wasm from "../wasm/index.js";
import { byteSlots, sendBytes } from "../wasm/slots.js";
import { PIECE_BYTES, readInPieces } from "./pieces.js";
import type { FrameOptions, JournalRecord, Skipped } from "./types.js";

const decoder = new TextDecoder();

/** @internal Reads a record's bytes again. */
export type Reread = (span: RecordSpan) => Uint8Array;

/** @internal */
export function bytesOf(source: string | ArrayBufferView | ArrayBuffer, caller: string): Uint8Array {
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  throw new ConfigError(`${caller}: got ${described(source)}; give the file's text or bytes`);
}

/** Reads the first `length` byte slots. */
interface SlotReader {
  push(length: number): void;
}

/** @internal */
export function pushBytes(reader: SlotReader, bytes: Uint8Array): void {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES)
    reader.push(sendBytes(bytes.subarray(start, start + PIECE_BYTES)));
}

/** @internal A piece that was read straight into the slots is then copied onto itself, which costs nothing. */
export const pushFile = (reader: SlotReader, path: string): Promise<void> =>
  readInPieces(path, (piece) => pushBytes(reader, piece), byteSlots);

/** @internal */
export function newReader({ shard }: FrameOptions): wasm.JournalReader {
  return shard
    ? new wasm.JournalReader(countOrZero(shard.index), countOrZero(shard.count))
    : new wasm.JournalReader(1, 1);
}

/** @internal The item at `index` of a list of `length`, counting from the end if it is negative. */
export function itemAt<T>(index: number, length: number, item: (index: number) => T): T | undefined {
  const whole = Math.trunc(index) || 0;
  const at = whole < 0 ? whole + length : whole;
  return at >= 0 && at < length ? item(at) : undefined;
}

/**
 * A journal held as numbers, which `replay`, `sweep` and `calibrate` take in place of records.
 * Its memory is freed when it is garbage, or at once by `using` or `[Symbol.dispose]()`.
 */
export class Frame implements Iterable<JournalRecord>, Disposable {
  /** The number of records. */
  readonly length: number;
  /** How many records each huncho has. */
  readonly hunchos: Readonly<Record<string, number>>;
  /** The torn fragments that were passed over. */
  readonly skipped: readonly Skipped[];
  readonly #reread: Reread;
  /** The collector cannot see wasm memory. A buffer of the same size tells it, and takes no memory untouched. */
  #held: { readonly reader: wasm.JournalReader; readonly weight: ArrayBuffer } | undefined;

  /** @internal */
  constructor(reader: wasm.JournalReader, reread: Reread) {
    const { length, hunchos, skipped, bytes } = reader.contents();
    this.length = length;
    this.hunchos = Object.fromEntries(hunchos);
    this.skipped = skipped;
    this.#reread = reread;
    // One that can be resized gets pages of its own. Any other may have to be filled with zeros.
    this.#held = { reader, weight: new ArrayBuffer(bytes, { maxByteLength: bytes }) };
  }

  /** @internal */
  get reader(): wasm.JournalReader {
    if (!this.#held) throw new ConfigError("the frame has been disposed; open the journal again");
    return this.#held.reader;
  }

  /** @internal */
  get reread(): Reread {
    return this.#reread;
  }

  /** The whole record, read again from the journal. Fails if that has been rewritten. */
  at(index: number): JournalRecord | undefined {
    return itemAt(index, this.length, (at) => {
      const bytes = this.#reread(this.reader.span(at) as RecordSpan);
      this.reader.confirm(at, bytes);
      return JSON.parse(decoder.decode(bytes));
    });
  }

  *[Symbol.iterator](): Iterator<JournalRecord> {
    for (let index = 0; index < this.length; index++) yield this.at(index) as JournalRecord;
  }

  [Symbol.dispose](): void {
    this.#held?.reader.free();
    this.#held = undefined;
  }
}

/** Reads a journal that is in memory. The frame keeps `journal`, to give whole records from it. */
export function parseJournal(journal: string | Uint8Array | ArrayBuffer, options: FrameOptions = {}): Frame {
  const bytes = bytesOf(journal, "parseJournal");
  const reader = newReader(options);
  try {
    pushBytes(reader, bytes);
    reader.end();
    return new Frame(reader, ({ offset, length }) => bytes.subarray(offset, offset + length));
  } catch (error) {
    reader.free();
    throw error;
  }
}

/** The shard, from 1 to `count`, that holds the records of `key`. */
export function shardOf(key: string, count: number): number {
  return wasm.shardOf(String(key), countOrZero(count));
}
