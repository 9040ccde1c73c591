// Loads a file of any kind.
import { ConfigError } from "../errors.js";
import type { FileKind, Recording } from "../generated/huncho.js";
import type { Huncho } from "../huncho/huncho.js";
import type { Questions, State } from "../model/types.js";
import { loadPolicy } from "../policy/file.js";
import type { Policy } from "../policy/policy.js";
import { loadSupervisor, type SupervisorOptions } from "../rules/load.js";
import { loadProtocol, type Protocol } from "../rules/protocol.js";
import { loadRules, type Rules } from "../rules/rules.js";
import type { Supervisor } from "../rules/supervisor.js";
import { checkedText, type SourceOptions } from "../source.js";
import { type DmnModel, loadDmn } from "../tables/dmn.js";
import { loadTable, type Table } from "../tables/table.js";
import { optionalText } from "../values.js";
import * as wasm from "../wasm/index.js";
import { withoutModel } from "./subject.js";

/** A file, loaded as the `kind` that it is. `replay` takes the `policy` of any of them. */
export type Loaded =
  | {
      readonly kind: "policy";
      readonly policy: Policy<unknown>;
      /** If the file has questions: a huncho for `sweep`, which has no model to decide with. */
      readonly huncho: Huncho<State, Questions, string> | undefined;
    }
  | { readonly kind: "table"; readonly policy: Table }
  | { readonly kind: "dmn"; readonly policy: DmnModel }
  | { readonly kind: "rules"; readonly policy: Rules }
  | { readonly kind: "protocol"; readonly policy: Protocol }
  | { readonly kind: "supervisor"; readonly policy: Supervisor };

export interface LoadAnyOptions extends SourceOptions {
  /** Overrides what the content says, as to load a rules file or a net as a supervisor. */
  readonly kind?: FileKind | undefined;
  /** Used if it is a supervisor. */
  readonly supervisor?: SupervisorOptions | undefined;
  /** A record of the policy. If a supervisor made it, rules or a net are loaded as one, with the same options. */
  readonly recorded?: Pick<Recording, "kind" | "options"> | undefined;
}

/** @internal */
export const isOfRules = (kind: FileKind): boolean => kind === "rules" || kind === "protocol" || kind === "supervisor";

function loadAs(kind: FileKind, text: string, { file, supervisor }: LoadAnyOptions): Loaded {
  switch (kind) {
    case "policy": {
      const policy = loadPolicy(text, { file });
      return { kind, policy, huncho: policy.questions && withoutModel(policy) };
    }
    case "table":
      return { kind, policy: loadTable(text, { file }) };
    case "dmn":
      return { kind, policy: loadDmn(text, { file }) };
    case "rules":
      return { kind, policy: loadRules(text, { file }) };
    case "protocol":
      return { kind, policy: loadProtocol(text, { file }) };
    case "supervisor":
      return { kind, policy: loadSupervisor(text, { file, ...supervisor }) };
    default:
      throw new ConfigError(
        `${JSON.stringify(kind)} is no kind; use policy, table, dmn, rules, protocol or supervisor`,
      );
  }
}

/** Loads the text of a policy file, a table, a DMN model, rules, a net or a supervisor, whichever it is. */
export function loadAny(text: string, options: LoadAnyOptions = {}): Loaded {
  const { file, kind, supervisor, recorded } = options;
  checkedText(text, "loadAny");
  const found = kind ?? wasm.fileKind(text, optionalText(file));
  if (kind !== undefined || recorded?.kind !== "supervisor" || !isOfRules(found)) return loadAs(found, text, options);
  const policy = loadSupervisor(text, { file, ...recorded.options, ...supervisor });
  policy.recordedOptions = JSON.stringify(recorded.options ?? {});
  return { kind: "supervisor", policy };
}
