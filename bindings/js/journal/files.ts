import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { absolute, isMissing, type Path } from "../files.js";
import { appendJson } from "./append.js";
import { Frame, newReader, pushFile, type Reread } from "./frame.js";
import { readObjects } from "./objects.js";
import type { FrameOptions, Journal, JournalOptions, JournalRecord, ReadOptions } from "./types.js";

const READ_AHEAD_BYTES = 64 << 10;
const READS_BEFORE_AHEAD = 16;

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

function readAt(file: string, offset: number, length: number): Uint8Array {
  const { openSync, readSync, closeSync } = builtin("node:fs");
  const bytes = Buffer.allocUnsafe(length);
  let fd: number | undefined;
  try {
    fd = openSync(file, "r");
    return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
  } catch (cause) {
    throw new ConfigError(`the journal ${file} can no longer be read; open it again`, { cause });
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** A frame keeps no file open. A long run of nearby records is read ahead, so that it does not open one for each. */
function rereadFrom(files: readonly string[]): Reread {
  let last: { source: number; start: number; bytes: Uint8Array } = { source: -1, start: 0, bytes: new Uint8Array() };
  let run = 0;
  return ({ source, offset, length }) => {
    const ahead = source === last.source ? offset - last.start : -1;
    run = ahead > 0 && ahead < 2 * READ_AHEAD_BYTES ? run + 1 : 0;
    if (run < READS_BEFORE_AHEAD || ahead + length > last.bytes.length) {
      const wanted = run < READS_BEFORE_AHEAD ? length : Math.max(length, READ_AHEAD_BYTES);
      last = { source, start: offset, bytes: readAt(files[source] as string, offset, wanted) };
    }
    return last.bytes.subarray(offset - last.start, offset - last.start + length);
  };
}

/** Reads one journal, or several in order, into a frame. It reads in pieces, and keeps about a sixth of their size. */
export async function openJournal(paths: Path | readonly Path[], options: FrameOptions = {}): Promise<Frame> {
  const files = [paths].flat().map(absolute);
  const reader = newReader(options);
  try {
    for (const file of files) {
      reader.start(file);
      await pushFile(reader, file);
      reader.end();
    }
    return new Frame(reader, rereadFrom(files));
  } catch (cause) {
    reader.free();
    if (!isMissing(cause)) throw cause;
    throw new ConfigError(`there is no journal at ${(cause as NodeJS.ErrnoException).path}; check the path`, { cause });
  }
}
