import { text } from "node:stream/consumers";
import * as wasm from "../wasm/index.js";
import { UsageError } from "./command.js";
import { inFile, readSourceFile, remember } from "./diagnostics.js";

export const parseData = (name: string, source: string): unknown =>
  JSON.parse(inFile(name, () => wasm.dataAsJson(source)));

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
