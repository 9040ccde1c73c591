import { text } from "node:stream/consumers";
import type { HunchoError } from "../errors.js";
import * as wasm from "../wasm/index.js";
import { UsageError } from "./command.js";
import { inFile, readSourceFile, remember } from "./diagnostics.js";

export function parseData(name: string, source: string): unknown {
  try {
    return JSON.parse(inFile(name, () => wasm.dataAsJson(source)));
  } catch (error) {
    if ((error as HunchoError).diagnostic?.code !== "syntax") throw error;
    // A line of a journal may hold characters that YAML forbids, such as U+007F.
    try {
      return JSON.parse(source);
    } catch {
      throw error;
    }
  }
}

export function standardInput(): NodeJS.ReadStream {
  if (process.stdin.isTTY) throw new UsageError("nothing is piped to standard input; name a file, or pipe one in");
  return process.stdin;
}

/** YAML or JSON: the argument itself if it starts with a brace, standard input for a dash, and otherwise a file. */
export async function readData(argument: string): Promise<unknown> {
  if (argument === "-") return parseData("standard input", remember("standard input", await text(standardInput())));
  if (argument.trimStart().startsWith("{")) return parseData("the argument", remember("the argument", argument));
  return parseData(argument, readSourceFile(argument));
}
