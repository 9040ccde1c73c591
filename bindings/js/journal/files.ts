import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { appendJson } from "./append.js";
import { Frame, newReader, pushBytes, type Reread } from "./frame.js";
import { readObjects } from "./objects.js";
import { absolute, isMissing, type Path, readInPieces } from "./pieces.js";
import type { FrameOptions, Journal, JournalOptions, JournalRecord, ReadOptions } from "./types.js";

/** A journal in a file, a line for each decision. It creates the file, but not its folder. */
export function fileJournal(path: Path, options: JournalOptions & ReadOptions = {}): Journal {
  const [file, includeState] = [absolute(path), options.includeState === true];
  return {
    includeState,
    write: (record) =>
      appendJson(file, includeState || record?.state === undefined ? record : { ...record, state: undefined }),
    read: () => readObjects(file, options),
  };
}

/** Every record in a journal, as objects. A missing file has none. For a large one, `openJournal` is far lighter. */
export async function readJournal(path: Path, options?: ReadOptions): Promise<JournalRecord[]> {
  return readObjects(absolute(path), options);
}

const rereadFrom =
  (files: readonly string[]): Reread =>
  ({ source, offset, length }) => {
    const { openSync, readSync, closeSync } = builtin("node:fs");
    const [file, bytes] = [files[source] as string, new Uint8Array(length)];
    let fd: number | undefined;
    try {
      fd = openSync(file, "r");
      return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
    } catch (cause) {
      throw new ConfigError(`the journal ${file} can no longer be read; open it again`, { cause });
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  };

/** Reads one journal, or several in order, into a frame. It reads in pieces, and keeps about a fifth of their size. */
export async function openJournal(paths: Path | readonly Path[], options: FrameOptions = {}): Promise<Frame> {
  const files = [paths].flat().map(absolute);
  const reader = newReader(options);
  try {
    for (const file of files) {
      reader.start(file);
      await readInPieces(file, (piece) => pushBytes(reader, piece));
      reader.end();
    }
    return new Frame(reader, rereadFrom(files));
  } catch (cause) {
    reader.free();
    if (!isMissing(cause)) throw cause;
    throw new ConfigError(`there is no journal at ${(cause as NodeJS.ErrnoException).path}; check the path`, { cause });
  }
}
