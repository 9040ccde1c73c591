// Loads a supervisor, which may take a second file.
import { ConfigError } from "../errors.js";
import type { SupervisorTuning } from "../generated/huncho.js";
import { checkedText, type SourceOptions } from "../source.js";
import { described, isObject, messageOf, optionalText, survivesJson } from "../values.js";
import * as wasm from "../wasm/index.js";
import { Host } from "./host.js";
import { Supervisor } from "./supervisor.js";

export interface SupervisorOptions extends SupervisorTuning, SourceOptions {
  /** Gives the text of the file that `policy:` names. It gets the path as written. */
  readFile?: ((path: string) => string) | undefined;
}

/** What JSON loses would pass for an option that was left out. */
function refusingLosses(key: string, value: unknown): unknown {
  if (survivesJson(value)) return value;
  const got = typeof value === "number" || isObject(value) ? String(value) : described(value);
  throw new ConfigError(`options: ${JSON.stringify(key)} cannot be ${got}; give plain data`);
}

function noReader(): never {
  throw new ConfigError("pass a readFile function, or use loadSupervisorFile");
}

/** @internal */
export function checkedOptions(options: SupervisorOptions): SupervisorOptions {
  if (isObject(options)) return options;
  throw new ConfigError(`options: got ${described(options)}; give an object`);
}

/** Loads YAML or JSON that may hold `protocol_net`, and either `rules` or the path of a `policy` file. */
export function loadSupervisor(text: string, options: SupervisorOptions = {}): Supervisor {
  checkedText(text, "loadSupervisor");
  const { readFile = noReader, file, ...tuning } = checkedOptions(options);
  if (typeof readFile !== "function")
    throw new ConfigError(`options: readFile must be a function, not ${described(readFile)}`);
  const json = JSON.stringify(tuning, refusingLosses);

  let failure: unknown;
  const read = (path: string): string => {
    try {
      const policy: unknown = readFile(path);
      if (typeof policy === "string") return policy;
      throw new TypeError(`readFile must return its text, not ${described(policy)}`);
    } catch (cause) {
      failure = cause;
      throw messageOf(cause);
    }
  };
  try {
    return new Supervisor(new Host(new wasm.SupervisorMachine(text, optionalText(file), json, read)), json);
  } catch (error) {
    if (failure !== undefined && ConfigError.isInstance(error)) error.cause = failure;
    throw error;
  }
}
