import { builtin } from "../builtins.js";
import { absolute, type Path } from "../journal/pieces.js";
import { readText } from "../text-file.js";
import { type LoadAnyOptions, type Loaded, loadAny } from "./load.js";

/** As `loadAny`, from a path. A supervisor's `policy` is found relative to it. */
export function loadAnyFile(path: Path, options: LoadAnyOptions = {}): Loaded {
  const { dirname, resolve } = builtin("node:path");
  const whole = absolute(path);
  const file = typeof path === "string" ? path : whole;
  const readFile = (policy: string): string => readText(resolve(dirname(whole), policy));
  return loadAny(readText(file), { file, ...options, supervisor: { readFile, ...options.supervisor } });
}
