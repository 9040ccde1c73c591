// Reads journals from files and streams, unpacking those that are gzipped.
import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { flush } from "../journal/append.js";
import { absolute, isMissing, type Path, readInPieces } from "../journal/pieces.js";

/** A journal's path, or its bytes, such as `process.stdin` or the body of a response. Either may be gzipped. */
export type JournalSource = Path | AsyncIterable<Uint8Array>;

/** Takes a piece of a journal, which holds only until it returns. */
type Take = (piece: Uint8Array) => void;

const PIECE_BYTES = 1 << 18;

const isGzip = (start: Uint8Array): boolean => start[0] === 0x1f && start[1] === 0x8b;

export const isStream = (source: unknown): source is AsyncIterable<Uint8Array> =>
  typeof source === "object" && source !== null && Symbol.asyncIterator in source;

export function nameOfSource(source: JournalSource): string {
  if (isStream(source)) return (source as { fd?: unknown }).fd === 0 ? "standard input" : "the stream";
  return typeof source === "string" ? source : absolute(source);
}

async function* counted(stream: AsyncIterable<Uint8Array>, count: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  let start: Uint8Array | undefined = new Uint8Array(0);
  for await (const chunk of stream) {
    const piece = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
    count(piece.length);
    // The first piece must be long enough to tell gzip by.
    if (start && start.length + piece.length < 2) start = Buffer.concat([start, piece]);
    else {
      yield start ? Buffer.concat([start, piece]) : piece;
      start = undefined;
    }
  }
  if (start) yield start;
}

async function readStream(
  stream: AsyncIterable<Uint8Array>,
  take: Take,
  count: (bytes: number) => void,
): Promise<void> {
  const rest = counted(stream, count);
  const first: Uint8Array = (await rest.next()).value;
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield first;
    yield* rest;
  }
  try {
    const gunzip = isGzip(first) && builtin("node:zlib").createGunzip({ chunkSize: PIECE_BYTES });
    // A failure of the stream ends the unpacking with the same error.
    const pieces = gunzip ? builtin("node:stream").pipeline(whole(), gunzip, () => undefined) : whole();
    for await (const piece of pieces) take(piece);
  } finally {
    void rest.return(undefined);
  }
}

function isPlainFile(path: string): boolean {
  const { statSync, openSync, readSync, closeSync } = builtin("node:fs");
  const stats = statSync(path);
  if (!stats.isFile()) return stats.isDirectory();
  const [fd, start] = [openSync(path, "r"), new Uint8Array(2)];
  try {
    readSync(fd, start);
    return !isGzip(start);
  } finally {
    closeSync(fd);
  }
}

/** Gives `take` the journal's bytes, and `count` how many were read from the source for them. */
export async function readSource(source: JournalSource, take: Take, count: (bytes: number) => void): Promise<void> {
  try {
    if (isStream(source)) return await readStream(source, take, count);
    const path = absolute(source);
    flush(path);
    if (!isPlainFile(path))
      return await readStream(builtin("node:fs").createReadStream(path, { highWaterMark: PIECE_BYTES }), take, count);
    await readInPieces(path, (piece) => {
      take(piece);
      count(piece.length);
    });
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (isMissing(cause))
      throw new ConfigError(`there is no journal at ${nameOfSource(source)}; check the path`, { cause });
    if (typeof code !== "string" || !code.startsWith("Z_")) throw cause;
    throw new ConfigError(`${nameOfSource(source)} cannot be unpacked: ${message}; fetch it again`, { cause });
  }
}
