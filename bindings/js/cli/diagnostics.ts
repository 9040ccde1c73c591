// Shows errors and findings, with the line that they are about.

import { readText } from "../files.js";
import type { Diagnostic, Location } from "../generated/huncho.js";
import { messageOf } from "../values.js";
import { cyan, dim, type Line, red, yellow } from "./output.js";

const EXCERPT_COLUMNS = 100;

/** The text of each file that was read whole, by the name that diagnostics give it. */
const sources = new Map<string, string>();

export function remember(name: string, text: string): string {
  sources.set(name, text);
  return text;
}

export const readSourceFile = (path: string, name = path): string => remember(name, readText(path));

/** Runs `read`, and says that a fault which names no file is in `file`. */
export function inFile<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const { diagnostic } = error as { diagnostic?: Diagnostic };
    if (diagnostic) diagnostic.file ??= file;
    throw error;
  }
}

function excerpt(source: string | undefined, { line, column, endLine, endColumn, text }: Location): Line[] {
  const written = source?.replace(/^\ufeff/, "").split("\n", line)[line - 1];
  const gutter = " ".repeat(String(line).length);
  if (written === undefined) return text ? [[dim(` ${line} | `), column > 1 ? "…" : "", text.trimEnd()]] : [];
  const whole = written.replace(/\r$/, "").replaceAll("\t", " ");
  const skipped = column > EXCERPT_COLUMNS ? column - 20 : 0;
  const shown = whole.slice(skipped, skipped + EXCERPT_COLUMNS + 20);
  const [start, end] = [
    column - 1 - skipped,
    Math.min(endLine === line ? endColumn - 1 - skipped : Infinity, shown.length),
  ];
  return [
    [dim(` ${line} | `), shown],
    [dim(` ${gutter} | `), " ".repeat(start), red("^".repeat(Math.max(end - start, 1)))],
  ];
}

export function diagnosticLines({ severity, message, help, file, location }: Diagnostic): Line[] {
  const place = [file, location?.line, location?.column].filter(Boolean).join(":");
  return [
    [severity === "error" ? red("error") : yellow("warning"), `: ${message}`],
    ...(file ? [[dim("  --> "), place]] : []),
    ...(location ? excerpt(sources.get(file ?? ""), location) : []),
    ...(help ? [[cyan("  help"), `: ${help}`]] : []),
  ];
}

export function errorLines(error: unknown): Line[] {
  const diagnostic = (error as { diagnostic?: Diagnostic } | undefined)?.diagnostic;
  if (diagnostic?.file) return diagnosticLines(diagnostic);
  const [first, ...rest] = messageOf(error).split("\n");
  const place = (error as { place?: unknown } | undefined)?.place;
  return [[red("error"), `: ${first}`], ...rest, ...(typeof place === "string" ? [[dim("  --> "), place]] : [])];
}
