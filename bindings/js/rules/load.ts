// Loads a supervisor, which may take a second file.
import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import type { SupervisorTuning } from "../generated/huncho.js";
import { absolute, type Path } from "../journal/pieces.js";
import { described, isObject } from "../values.js";
import { wasm } from "../wasm/index.js";
import { checkText } from "./input.js";
import { Supervisor } from "./supervisor.js";

export interface SupervisorOptions extends SupervisorTuning {
  /** Gives the text of the file that `policy:` names. It gets the path as written. */
  readFile?: ((path: string) => string) | undefined;
}

/** JSON would turn these into `null` or drop them, and so pass them off as options that were left out. */
function refusingLosses(key: string, value: unknown): unknown {
  const isNumber = typeof value === "number";
  if (isNumber ? Number.isFinite(value) : !["function", "symbol", "bigint"].includes(typeof value)) return value;
  throw new ConfigError(`options: ${JSON.stringify(key)} cannot be ${isNumber ? value : described(value)}`);
}

const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));

function readPolicy(text: string, readFile: unknown): { policy?: string; failure: string; cause?: unknown } {
  if (readFile === undefined) return { failure: "pass a readFile function, or use loadSupervisorFile" };
  if (typeof readFile !== "function")
    throw new ConfigError(`options: readFile must be a function, not ${described(readFile)}`);
  const path = wasm.SupervisorMachine.policyPath(text);
  if (!path) return { failure: "" };
  try {
    const policy: unknown = readFile(path);
    if (typeof policy === "string") return { policy, failure: "" };
    return { failure: `readFile must return its text, not ${described(policy)}` };
  } catch (cause) {
    return { failure: messageOf(cause), cause };
  }
}

function load(text: string, options: SupervisorOptions, defaults: SupervisorOptions, file?: string): Supervisor {
  if (!isObject(options)) throw new ConfigError(`options: got ${described(options)}; give an object`);
  const { readFile = defaults.readFile, ...tuning } = options;
  const { policy, failure, cause } = readPolicy(text, readFile);
  try {
    const json = JSON.stringify(tuning, refusingLosses);
    return new Supervisor(new wasm.SupervisorMachine(text, json, file, policy, failure), json);
  } catch (error) {
    if (cause && ConfigError.isInstance(error) && error.diagnostic?.code === "unreadable-file") error.cause = cause;
    throw error;
  }
}

/** Loads YAML or JSON that may hold `protocol_net`, and either `rules` or the path of a `policy` file. */
export function loadSupervisor(text: string, options: SupervisorOptions = {}): Supervisor {
  return load(checkText("loadSupervisor", text), options, {});
}

/** Loads a supervisor from a file. Its `policy` is found relative to that file. */
export function loadSupervisorFile(path: Path, options: SupervisorOptions = {}): Supervisor {
  const [{ readFileSync }, { dirname, resolve }] = [builtin("node:fs"), builtin("node:path")];
  const read = (file: string): string => new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  const file = absolute(path);
  let text: string;
  try {
    text = read(file);
  } catch (cause) {
    throw new ConfigError(`the supervisor file ${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
  return load(text, options, { readFile: (policy) => read(resolve(dirname(file), policy)) }, file);
}
