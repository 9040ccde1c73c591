// Replaces a file under a lock that holds across processes.
//
// The lock is the folder `<file>.lock`. A writer puts a draft with a name of its own there, and holds the lock if it
// then finds no other. Renaming the draft over the file publishes it and releases the lock in one step. To break a
// stale lock is to delete its draft, so a writer that was only slow finds nothing to rename and starts again. Unlike
// with a lock that is separate from the write, no mistake about staleness can lose an update. With
// proper-lockfile it can: an overtaken writer still renames, and two waiters can both break one stale lock.
import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { hasCode, isMissing } from "../files.js";

/** A write takes milliseconds, so a draft this old is given up even if its process seems to run. */
const STALE_MS = 5000;
const LONGEST_PAUSE_MS = 50;
const DRAFT_NAME = /^(\d+)-[0-9a-f-]{36}\.tmp$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** Deletes the stale drafts in `lock`, and says whether a live one remains besides `own`. */
function isHeld(lock: string, own?: string): boolean {
  const fs = builtin("node:fs");
  return fs.readdirSync(lock).some((name) => {
    const pid = DRAFT_NAME.exec(name)?.[1];
    if (pid === undefined || name === own) return false;
    const draft = builtin("node:path").join(lock, name);
    const stats = fs.lstatSync(draft, { throwIfNoEntry: false });
    if (stats && isRunning(Number(pid)) && Math.abs(Date.now() - stats.mtimeMs) < STALE_MS) return true;
    fs.rmSync(draft, { force: true });
    return false;
  });
}

function removeIfEmpty(folder: string): void {
  try {
    builtin("node:fs").rmdirSync(folder);
  } catch {
    // Another writer has a draft there, and will remove the folder in its turn.
  }
}

/** Whether it wrote, or `undefined` if another writer was in the way. */
function attempt(file: string, produce: () => string | undefined): boolean | undefined {
  const fs = builtin("node:fs");
  const lock = `${file}.lock`;
  const name = `${process.pid}-${crypto.randomUUID()}.tmp`;
  const draft = builtin("node:path").join(lock, name);
  if (fs.lstatSync(lock, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new ConfigError(`nothing was saved: ${lock} is in the way of the lock; remove it`);
  }
  try {
    fs.mkdirSync(lock, { recursive: true, mode: 0o755 });
    if (isHeld(lock)) return undefined;
    const descriptor = fs.openSync(draft, "wx", 0o600);
    try {
      if (isHeld(lock, name)) return undefined;
      const text = produce();
      if (text === undefined) return false;
      fs.fchmodSync(descriptor, 0o600);
      fs.writeFileSync(descriptor, text);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(draft, file);
    return true;
  } catch (error) {
    // Another writer removed the empty folder, or took the draft for stale.
    if (isMissing(error)) return undefined;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
    removeIfEmpty(lock);
  }
}

/** Makes `file` hold what `produce` gives, which runs under the lock. If that is nothing, it writes nothing. */
export async function replaceLocked(
  file: string,
  timeoutMs: number,
  produce: () => string | undefined,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  for (let tries = 1; ; tries++) {
    const wrote = attempt(file, produce);
    if (wrote !== undefined) return wrote;
    if (performance.now() >= deadline) {
      throw new ConfigError(`nothing was saved: another process held ${file}.lock for ${timeoutMs} ms; try again`);
    }
    await new Promise((wake) => setTimeout(wake, Math.random() * Math.min(2 ** tries, LONGEST_PAUSE_MS)));
  }
}
