import { nameOfFile, type Path, readerBeside, readText } from "../files.js";
import { type LoadAnyOptions, type Loaded, loadAny } from "./load.js";

/** As `loadAny`, from a path. A supervisor's `policy` is found relative to it. */
export function loadAnyFile(path: Path, options: LoadAnyOptions = {}): Loaded {
  const file = nameOfFile(path);
  const supervisor = { readFile: readerBeside(file), ...options.supervisor };
  return loadAny(readText(file), { file, ...options, supervisor });
}
