import { builtin } from "../builtins.js";
import { absolute, type Path } from "../journal/pieces.js";
import { readText } from "../text-file.js";
import { checkedOptions, loadSupervisor, type SupervisorOptions } from "./load.js";
import { loadProtocol, type Protocol } from "./protocol.js";
import { loadRules, type Rules } from "./rules.js";
import type { Supervisor } from "./supervisor.js";

/** Loads rules from a file. */
export function loadRulesFile(path: Path): Rules {
  const file = absolute(path);
  return loadRules(readText(file), { file });
}

/** Loads a net from a file. */
export function loadProtocolFile(path: Path): Protocol {
  const file = absolute(path);
  return loadProtocol(readText(file), { file });
}

/** Loads a supervisor from a file. Its `policy` is found relative to that file. */
export function loadSupervisorFile(path: Path, options: SupervisorOptions = {}): Supervisor {
  const { dirname, resolve } = builtin("node:path");
  const whole = absolute(path);
  const readBeside = (policy: string): string => readText(resolve(dirname(whole), policy));
  const { readFile = readBeside, file = whole, ...tuning } = checkedOptions(options);
  return loadSupervisor(readText(whole), { ...tuning, readFile, file });
}
