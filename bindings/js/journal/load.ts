import { ConfigError } from "../errors.js";
import { described, optionalText } from "../values.js";
import { bytesOf, Frame, newReader, pushBytes, type Reread } from "./frame.js";
import type { FrameOptions } from "./types.js";

/** A journal's bytes: a `Blob` or a `File`, or a stream of pieces. Its `name`, if it has one, appears in errors. */
export type JournalBytes = (Blob | AsyncIterable<Uint8Array>) & { readonly name?: string };

export interface LoadJournalOptions extends FrameOptions {
  /** Called after each piece, with the number of bytes read so far. */
  readonly onProgress?: ((bytes: number) => void) | undefined;
}

interface Piece {
  readonly offset: number;
  readonly bytes: Uint8Array;
}

const BLOB_PIECE_BYTES = 1 << 22;

async function* piecesOf(source: JournalBytes): AsyncIterable<Uint8Array> {
  if (source instanceof Blob) {
    for (let start = 0; start < source.size; start += BLOB_PIECE_BYTES)
      yield new Uint8Array(await source.slice(start, start + BLOB_PIECE_BYTES).arrayBuffer());
    return;
  }
  if (typeof source?.[Symbol.asyncIterator] !== "function")
    throw new ConfigError(`loadJournal: got ${described(source)}; give a Blob, a File or a stream of bytes`);
  for await (const piece of source) {
    if (!ArrayBuffer.isView(piece)) throw new ConfigError(`loadJournal: a piece is ${described(piece)}; give bytes`);
    // A copy, since a stream may fill the same buffer again.
    yield bytesOf(piece, "loadJournal").slice();
  }
}

const rereadFrom =
  (sources: readonly (readonly Piece[])[]): Reread =>
  ({ source, offset, length }) => {
    const [pieces = [], whole] = [sources[source], new Uint8Array(length)];
    let [at, past] = [0, pieces.length];
    while (past - at > 1) {
      const middle = (at + past) >> 1;
      if ((pieces[middle] as Piece).offset <= offset) at = middle;
      else past = middle;
    }
    for (let piece = pieces[at]; piece && piece.offset < offset + length; piece = pieces[++at]) {
      const start = offset - piece.offset;
      whole.set(piece.bytes.subarray(Math.max(start, 0), start + length), Math.max(-start, 0));
    }
    return whole;
  };

/** Reads one journal, or several in order, a piece at a time, on any host. The frame keeps the bytes in memory. */
export async function loadJournal(
  sources: JournalBytes | readonly JournalBytes[],
  options: LoadJournalOptions = {},
): Promise<Frame> {
  const [reader, kept] = [newReader(options), [] as Piece[][]];
  let read = 0;
  try {
    for (const source of [sources].flat()) {
      const [pieces, start] = [[] as Piece[], read];
      kept.push(pieces);
      reader.start(optionalText(source?.name));
      for await (const bytes of piecesOf(source)) {
        pushBytes(reader, bytes);
        pieces.push({ offset: read - start, bytes });
        read += bytes.length;
        options.onProgress?.(read);
      }
      reader.end();
    }
    return new Frame(reader, rereadFrom(kept));
  } catch (error) {
    reader.free();
    throw error;
  }
}
