// Reads journals from files and streams, unpacking those that are gzipped.
import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { absolute, isMissing, nameOfFile, type Path } from "../files.js";
import { flush } from "../journal/append.js";
import { PIECE_BYTES, readInPieces } from "../journal/pieces.js";
import { described } from "../values.js";

/** A journal's path, or its bytes, such as `process.stdin` or the body of a response. Either may be gzipped. */
export type JournalSource = Path | AsyncIterable<Uint8Array>;

/** Takes a piece of a journal, which holds only until it returns. */
type Take = (piece: Uint8Array) => void;

const isGzip = (start: Uint8Array): boolean => start[0] === 0x1f && start[1] === 0x8b;

const isStream = (source: unknown): source is AsyncIterable<Uint8Array> =>
  typeof source === "object" && source !== null && Symbol.asyncIterator in source;

function nameOfSource(source: JournalSource): string {
  if (isStream(source)) return (source as { fd?: unknown }).fd === 0 ? "standard input" : "the stream";
  return nameOfFile(source);
}

async function* counted(stream: AsyncIterable<Uint8Array>, count: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  let start: Uint8Array | undefined = new Uint8Array(0);
  for await (const chunk of stream) {
    const piece = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
    if (!ArrayBuffer.isView(piece))
      throw new ConfigError(`the stream gave ${described(piece)}; give a journal's bytes, or pass records to replay()`);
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
async function readSource(source: JournalSource, take: Take, count: (bytes: number) => void): Promise<void> {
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

/** Reads each source into what `open` gives for its name. `onProgress` is told the bytes read from all so far. */
export async function readSources(
  sources: readonly JournalSource[],
  onProgress: ((bytes: number) => void) | undefined,
  open: (name: string) => { take: Take; end(): void },
): Promise<void> {
  let read = 0;
  for (const source of sources) {
    const { take, end } = open(nameOfSource(source));
    await readSource(source, take, (bytes) => {
      read += bytes;
      onProgress?.(read);
    });
    end();
  }
}

const MOST_NAMES_LISTED = 20;

/** `hunchos` has the count of each policy that `sources` do hold. */
export function noRecordsError(
  name: string,
  hunchos: Readonly<Record<string, number>>,
  sources: readonly JournalSource[],
): ConfigError {
  const where = sources.length === 1 ? nameOfSource(sources[0] as JournalSource) : "the journal";
  const held = Object.entries(hunchos).map(([held, count]) => JSON.stringify(held) + (count ? ` (${count})` : ""));
  const listed = held.length > MOST_NAMES_LISTED ? [...held.slice(0, MOST_NAMES_LISTED), "…"] : held;
  const holds = held.length === 0 ? "it holds no records at all" : `it holds those of ${listed.join(", ")}`;
  return new ConfigError(`${where} has no record of ${JSON.stringify(name)}; ${holds}`);
}
