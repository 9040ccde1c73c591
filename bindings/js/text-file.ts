import { builtin } from "./builtins.js";
import { ConfigError } from "./errors.js";

/** The text of a file in UTF-8, or an error that says what to do. */
export function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(builtin("node:fs").readFileSync(path));
  } catch (cause) {
    const fixes: Record<string, string> = {
      ENOENT: "there is no such file; check the path",
      EISDIR: "it is a folder; name a file in it",
      ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8; save it as that",
    };
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new ConfigError(`cannot read ${path}: ${fixes[code] ?? message}`, { cause });
  }
}
