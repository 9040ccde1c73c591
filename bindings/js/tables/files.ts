import { builtin } from "../builtins.js";
import { DecisionTableError } from "../errors.js";
import { type DmnModel, loadDmn } from "./dmn.js";
import { loadTable, type Table } from "./table.js";

function read(path: string | URL): string {
  const fs = builtin("node:fs");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(fs.readFileSync(path));
  } catch (cause) {
    const message = `cannot read ${path}: ${(cause as Error).message}; give the path of a file saved as UTF-8`;
    throw new DecisionTableError(message, { cause });
  }
}

/** Loads a table from a `.dmn.yaml` file. */
export function loadTableFile<Facts = object, Outputs = Record<string, unknown>>(
  path: string | URL,
): Table<Facts, Outputs> {
  return loadTable(read(path), { file: String(path) });
}

/** Loads a model from a DMN XML file. */
export function loadDmnFile(path: string | URL): DmnModel {
  return loadDmn(read(path), { file: String(path) });
}
