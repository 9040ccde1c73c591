import { nameOfFile, type Path, readerBeside, readText } from "../files.js";
import { checkedOptions, loadSupervisor, type SupervisorOptions } from "./load.js";
import { loadProtocol, type Protocol } from "./protocol.js";
import { loadRules, type Rules } from "./rules.js";
import type { Supervisor } from "./supervisor.js";

/** Loads rules from a file. */
export function loadRulesFile(path: Path): Rules {
  const file = nameOfFile(path);
  return loadRules(readText(file), { file });
}

/** Loads a net from a file. */
export function loadProtocolFile(path: Path): Protocol {
  const file = nameOfFile(path);
  return loadProtocol(readText(file), { file });
}

/** Loads a supervisor from a file. Its `policy` is found relative to that file. */
export function loadSupervisorFile(path: Path, options: SupervisorOptions = {}): Supervisor {
  const name = nameOfFile(path);
  const { readFile = readerBeside(name), file = name, ...tuning } = checkedOptions(options);
  return loadSupervisor(readText(name), { ...tuning, readFile, file });
}
