// Paths, and files that are read whole.
import { builtin } from "./builtins.js";
import { ConfigError } from "./errors.js";
import type { ErrorClass } from "./source.js";
import { described } from "./values.js";

export type Path = string | URL;

export function absolute(path: Path): string {
  if (path instanceof URL) return builtin("node:url").fileURLToPath(path);
  if (typeof path !== "string" || path === "")
    throw new ConfigError(`the path is ${path === "" ? "empty" : described(path)}; give a file's path`);
  return builtin("node:path").resolve(path);
}

/** What messages call a file: its path as it was given. */
export const nameOfFile = (path: Path): string => (path && typeof path === "string" ? path : absolute(path));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");

export const isMissing = (error: unknown): boolean => hasCode(error, "ENOENT");

/** The text of a file in UTF-8, or an error that says what to do. */
export function readText(path: string, Fault: ErrorClass = ConfigError): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(builtin("node:fs").readFileSync(path));
  } catch (cause) {
    const fixes: Record<string, string> = {
      ENOENT: "there is no such file; check the path",
      EISDIR: "it is a folder; name a file in it",
      ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8; save it as that",
    };
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new Fault(`cannot read ${path}: ${fixes[code] ?? message}`, { cause });
  }
}

/** Reads the files that `file` names, which are found relative to it. */
export function readerBeside(file: string): (path: string) => string {
  const { dirname, resolve } = builtin("node:path");
  return (path) => readText(resolve(dirname(file), path));
}
