// Opens the JOURNAL arguments and the labels of a command.
import { statSync } from "node:fs";
import { fileLabels, type Labels } from "../evidence/labels.js";
import type { Skipped } from "../generated/huncho.js";
import { Frame, newReader, pushBytes } from "../journal/frame.js";
import { type JournalSource, noRecordsError, readSources } from "../record/sources.js";
import { UsageError } from "./command.js";
import { standardInput } from "./data.js";
import { counted, warn } from "./output.js";
import { withProgress } from "./progress.js";

export interface Journals {
  readonly sources: JournalSource[];
  /** Their size, unless one is a stream. */
  readonly bytes: number | undefined;
}

/** Checks them all first, so that a slip in the last does not wait for the first to be read. */
export function journalsIn(paths: readonly string[]): Journals {
  if (paths.length === 0 && process.stdin.isTTY) throw new UsageError("JOURNAL is missing; name one, or pipe one in");
  let bytes = 0;
  const seen = new Set<string>();
  const sources = (paths.length === 0 ? ["-"] : paths).map((path) => {
    const stats = path === "-" ? undefined : statSync(path, { throwIfNoEntry: false, bigint: true });
    if (!stats && path !== "-") throw new UsageError(`there is no journal at ${path}; check the path`);
    const identity = stats?.ino ? `${stats.dev}:${stats.ino}` : path;
    if (seen.has(identity)) throw new UsageError(`${path} is given twice, which would count its records twice`);
    seen.add(identity);
    bytes += stats?.isFile() ? Number(stats.size) : Number.NaN;
    return stats ? path : standardInput();
  });
  return { sources, bytes: bytes || undefined };
}

export function warnOfSkipped([first, ...rest]: readonly Skipped[]): void {
  if (!first) return;
  const fragments = counted(rest.length + 1, "torn fragment");
  warn(`skipped ${fragments}, the first in ${first.file}, line ${first.line}`);
}

/** The journals as a frame, which must have records of `name` if that is given. */
export async function frameOf({ sources, bytes }: Journals, name: string | undefined): Promise<Frame> {
  const reader = newReader({});
  const open = (file: string) => {
    reader.start(file);
    return { take: (piece: Uint8Array) => pushBytes(reader, piece), end: () => reader.end() };
  };
  await withProgress(bytes, (onProgress) => readSources(sources, onProgress, open));
  const frame = new Frame(reader, () => {
    throw new UsageError("a stream cannot be read twice");
  });
  warnOfSkipped(frame.skipped);
  if (name !== undefined && !Object.hasOwn(frame.hunchos, name)) throw noRecordsError(name, frame.hunchos, sources);
  return frame;
}

/** The library takes a missing file for an empty one, which here would hide a slip. */
export function labelsIn(path: string): Labels {
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new UsageError(`there are no labels at ${path}; check the path`);
  return fileLabels(path, { onSkip: (skipped) => warnOfSkipped([skipped]) });
}

/** `unchecked` names the options that may be at fault instead. */
export const unlabelledError = (path: string, unchecked?: string): UsageError =>
  new UsageError(
    `no label in ${path} applies to these records; ${unchecked ? `check ${unchecked}, and that ` : ""}a label's id is that of the record that it judges`,
  );
