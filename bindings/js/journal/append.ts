// Appends lines to files. The lines that come in one turn of the event loop share one write, which the system appends
// whole, so lines never mix, from several processes either. The calls are synchronous because they only reach the
// page cache: that is a tenth of the cost of handing them to a thread.
import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import * as wasm from "../wasm/index.js";

const MOST_BATCH_UNITS = 4 << 20;
/** How long an unfinished last line must stay as it is to count as torn, rather than as being written. */
const TORN_AFTER_MS = 200;
const NEWLINE = 10;
const CLOSING_BRACE = 125;

interface Batch {
  text: string;
  readonly written: PromiseWithResolvers<void>;
}

const batches = new Map<string, Batch>();

/** What ends the file's last line, if that is unfinished and nobody is writing it. */
function endOfTornLine(fd: number): string {
  const { fstatSync, readSync } = builtin("node:fs");
  const { size } = fstatSync(fd);
  const last = new Uint8Array(1);
  if (size === 0 || readSync(fd, last, 0, 1, size - 1) === 0 || last[0] === NEWLINE) return "";
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  for (let waited = 0; waited < TORN_AFTER_MS; waited++) {
    Atomics.wait(sleeper, 0, 0, 1);
    if (fstatSync(fd).size !== size) return "";
  }
  // The tab tells readers that an object which ends a fragment is part of it, and not a record appended to it.
  return last[0] === CLOSING_BRACE ? "\t\n" : "\n";
}

/** The file is opened for each write, so that it can be rotated or removed at any time. */
function write(path: string, text: string): void {
  const { openSync, writeSync, closeSync } = builtin("node:fs");
  const fd = openSync(path, "a+");
  try {
    const bytes = Buffer.from(endOfTornLine(fd) + text);
    const written = writeSync(fd, bytes);
    // The rest must not follow in a second write: another process may have appended in between.
    if (written < bytes.length)
      throw new Error(`${path}: only ${written} of ${bytes.length} bytes were written; free some space`);
  } finally {
    closeSync(fd);
  }
}

/** Writes what is waiting for `path`, now. */
export function flush(path: string): void {
  const batch = batches.get(path);
  if (!batch) return;
  batches.delete(path);
  Promise.try(write, path, batch.text).then(batch.written.resolve, batch.written.reject);
}

function startBatch(path: string): Batch {
  const batch = { text: "", written: Promise.withResolvers<void>() };
  batches.set(path, batch);
  Promise.resolve().then(() => flush(path));
  return batch;
}

/** Appends `value` as it is now. Once this resolves, the line survives the death of the process. */
export function appendJson(path: string, value: unknown): Promise<void> {
  try {
    const line = JSON.stringify(value);
    if (!line?.startsWith("{")) throw new ConfigError(`${path}: only an object can be written`);
    if (line.length > MOST_BATCH_UNITS && Buffer.byteLength(line) >= wasm.maxLineBytes()) {
      throw new ConfigError(
        `${path}: a line over ${wasm.maxLineBytes() >> 20} MiB could not be read back; store less state`,
      );
    }
    const batch = batches.get(path) ?? startBatch(path);
    batch.text += `${line}\n`;
    if (batch.text.length > MOST_BATCH_UNITS) flush(path);
    return batch.written.promise;
  } catch (error) {
    return Promise.reject(error);
  }
}
