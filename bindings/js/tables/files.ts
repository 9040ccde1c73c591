import { DecisionTableError } from "../errors.js";
import { nameOfFile, type Path, readText } from "../files.js";
import { type DmnModel, loadDmn } from "./dmn.js";
import { loadTable, type Table } from "./table.js";

/** Loads a table from a `.dmn.yaml` file. */
export function loadTableFile<Facts = object, Outputs = Record<string, unknown>>(path: Path): Table<Facts, Outputs> {
  const file = nameOfFile(path);
  return loadTable(readText(file, DecisionTableError), { file });
}

/** Loads a model from a DMN XML file. */
export function loadDmnFile(path: Path): DmnModel {
  const file = nameOfFile(path);
  return loadDmn(readText(file, DecisionTableError), { file });
}
