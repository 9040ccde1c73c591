import { isMissing } from "../files.js";
import { isObject } from "../values.js";
import * as wasm from "../wasm/index.js";
import { readInPieces } from "./pieces.js";
import type { ReadOptions, Skipped } from "./types.js";

const NEWLINE = 10;

export function warnOfSkipped({ file, line }: Skipped): void {
  process.emitWarning(`skipped a torn fragment (${file}, line ${line})`, { code: "HUNCHO_TORN_LINE" });
}

/** @internal The object on an ordinary line. */
export function parsed(text: string): unknown {
  try {
    // Decoding hides bytes that are not UTF-8 behind this character.
    return text.includes("\ufffd") ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every object in a file of JSON lines, which counts as empty if it is missing. The core judges any line that is odd. */
export async function readObjects<T>(path: string, { onSkip = warnOfSkipped }: ReadOptions = {}): Promise<T[]> {
  const objects: unknown[] = [];
  let line = 0;
  let started: Buffer[] = [];
  let startedBytes = 0;

  function take(bytes: Buffer, start: number, end: number, unfinished: boolean): void {
    line++;
    const object = parsed(bytes.toString("utf8", start, end));
    if (isObject(object)) objects.push(object);
    else {
      const salvage = wasm.salvageLine(bytes.subarray(start, end), path, line, unfinished);
      for (const text of salvage.objects) objects.push(JSON.parse(text));
      for (const skipped of salvage.skipped) onSkip(skipped);
    }
  }

  function takeStarted(rest: Buffer, unfinished: boolean): void {
    const whole = Buffer.concat([...started, rest]);
    [started, startedBytes] = [[], 0];
    take(whole, 0, whole.length, unfinished);
  }

  try {
    await readInPieces(path, (piece) => {
      let start = 0;
      for (let end = piece.indexOf(NEWLINE); end >= 0; start = end + 1, end = piece.indexOf(NEWLINE, start)) {
        if (start === 0) takeStarted(piece.subarray(0, end), false);
        else take(piece, start, end, false);
      }
      started.push(Buffer.from(piece.subarray(start)));
      startedBytes += piece.length - start;
      wasm.checkLineLength(startedBytes, path, line + 1);
    });
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  takeStarted(Buffer.alloc(0), true);
  return objects as T[];
}
