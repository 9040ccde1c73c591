import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { isMissing } from "../files.js";
import type { Diagnostic } from "../generated/huncho.js";
import { messageOf } from "../values.js";
import * as wasm from "../wasm/index.js";
import { fieldsToJson, named, toJson } from "./json.js";
import { replaceLocked } from "./lock.js";
import { destinationOf, isInside, userPath, workspacePath } from "./paths.js";
import { SettingsSchema } from "./schema.js";
import type { FieldInput, FieldInputs, FieldName, SettingsDefinition, SettingsLayer, TargetName } from "./types.js";

/** The layers that are kept in files. The others live in their owner's memory. */
export const PERSISTED_SCOPES = Object.freeze(["workspace", "user"] as const);

export type PersistedScope = (typeof PERSISTED_SCOPES)[number];

export interface SettingsStoreOptions {
  /** The host's name, which names its folders. */
  readonly app: string;
  /** The workspace's folder. Without it there is no workspace file. */
  readonly root?: string | undefined;
  /** How long a write waits for other processes. 15 seconds by default. */
  readonly lockTimeoutMs?: number | undefined;
}

export interface LoadedSettings<D extends SettingsDefinition = SettingsDefinition> {
  layer: SettingsLayer<D>;
  /** What was skipped, and why. */
  problems: Diagnostic[];
}

/** The new text of a file, or nothing to leave it as it is. */
type Edit = (bytes: Uint8Array, path: string) => string | undefined;

/** The bytes of a file, or none if it is missing. A repository may put a link to a pipe or a huge file in its place. */
function readBytes(path: string): Uint8Array {
  const fs = builtin("node:fs");
  try {
    const stats = fs.statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const limit = wasm.maxSettingsFileBytes();
    if (stats.size > limit) throw new Error(`it is larger than ${limit >> 20} MiB`);
    return fs.readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return new Uint8Array();
    throw error;
  }
}

/** The user's and the workspace's settings files. */
export class SettingsStore<D extends SettingsDefinition = SettingsDefinition> {
  /** `<root>/.<app>/policy.json`, or `""` without a root. */
  readonly workspacePath: string;
  /** `<app>/policy.json` in `$XDG_CONFIG_HOME` or `~/.config`, or `""` without a home. */
  readonly userPath: string;

  readonly #schema: SettingsSchema<D>;
  readonly #root: string;
  readonly #lockTimeoutMs: number;
  /** Writes take turns, so that they land in the order of the calls. */
  #lastWrite: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(schema: SettingsSchema<D>, options: SettingsStoreOptions) {
    if (!(schema instanceof SettingsSchema))
      throw new ConfigError("settingsStore: give what defineSettings gave, and then the options");
    const { app, root = "", lockTimeoutMs = 15_000 } = options ?? {};
    if (typeof app !== "string" || !/^[^./\\\0][^/\\\0]*$/.test(app)) {
      throw new ConfigError(`settingsStore: app is ${toJson(app)}; give a name with no slash and no leading dot`);
    }
    if (typeof root !== "string") throw new ConfigError("settingsStore: root must be the path of a folder");
    if (typeof lockTimeoutMs !== "number" || !(lockTimeoutMs >= 0)) {
      throw new ConfigError("settingsStore: lockTimeoutMs must be a number of milliseconds, 0 or more");
    }
    this.#schema = schema;
    this.#root = root && builtin("node:path").resolve(root);
    this.#lockTimeoutMs = lockTimeoutMs;
    this.workspacePath = workspacePath(app, this.#root);
    this.userPath = userPath(app);
  }

  /** Reads one file. Whatever is wrong with it is skipped and reported, never thrown. */
  load(scope: PersistedScope): LoadedSettings<D> {
    const file = this.#pathOf(scope);
    if (!file) return { layer: {}, problems: [] };
    try {
      const bytes = readBytes(file);
      const [layer, problems] = JSON.parse(this.#schema.handle.loadFile(bytes, file));
      return { layer, problems };
    } catch (error) {
      const message = `the settings file cannot be read: ${messageOf(error)}`;
      return { layer: {}, problems: [{ code: "unreadable-file", severity: "error", message, file }] };
    }
  }

  /** Replaces the declared settings in one file with `layer`. */
  async save(scope: PersistedScope, layer: SettingsLayer<D>): Promise<void> {
    if (layer === undefined || layer === null) throw new ConfigError("save: give a layer, or {} to empty the file");
    const json = toJson(layer);
    await this.#write(scope, (bytes, path) => this.#schema.handle.replaceInFile(bytes, path, json));
  }

  /** Validates a value and sets it in one file. */
  setField<T extends TargetName<D>, F extends FieldName<D, T>>(
    scope: PersistedScope,
    target: T,
    field: F,
    value: FieldInput<D, T, F>,
  ): Promise<void> {
    const fields: object = { [field]: value };
    return this.setFields(scope, target, fields as FieldInputs<D, T>);
  }

  /** Validates several values and sets them in one write. If one is invalid, none is set. */
  async setFields<T extends TargetName<D>>(scope: PersistedScope, target: T, fields: FieldInputs<D, T>): Promise<void> {
    const [name, json] = [named("target", target), fieldsToJson(fields)];
    await this.#write(scope, (bytes, path) => this.#schema.handle.putInFile(bytes, path, name, json));
  }

  /** Drops a target from one file, and says whether it was there. */
  async unsetTarget(scope: PersistedScope, target: TargetName<D>): Promise<boolean> {
    const name = named("target", target);
    return this.#write(scope, (bytes, path) => this.#schema.handle.clearInFile(bytes, path, name));
  }

  #pathOf(scope: PersistedScope): string {
    if (!PERSISTED_SCOPES.includes(scope)) {
      throw new ConfigError(`the scope ${toJson(scope)} has no file; use "workspace" or "user"`);
    }
    return scope === "user" ? this.userPath : this.workspacePath;
  }

  #write(scope: PersistedScope, edit: Edit): Promise<boolean> {
    const written = this.#lastWrite.then(() => this.#writeNow(scope, edit));
    this.#lastWrite = written.catch(() => undefined);
    return written;
  }

  async #writeNow(scope: PersistedScope, edit: Edit): Promise<boolean> {
    const path = this.#pathOf(scope);
    if (!path) {
      const fix = scope === "user" ? "set HOME or XDG_CONFIG_HOME" : "give the store a root";
      throw new ConfigError(`nothing was saved: there is no place for ${scope} settings; ${fix}`);
    }
    try {
      const file = destinationOf(path);
      if (scope === "workspace" && !isInside(destinationOf(this.#root), file)) {
        throw new ConfigError(`nothing was saved: ${path} leads outside the workspace, to ${file}; remove the link`);
      }
      const produce = () => edit(readBytes(file), path);
      // A trial without the lock, so that a refusal or a change of nothing makes no folder.
      return produce() !== undefined && (await replaceLocked(file, this.#lockTimeoutMs, produce));
    } catch (cause) {
      if (ConfigError.isInstance(cause)) throw cause;
      throw new ConfigError(`nothing was saved: ${path} cannot be updated: ${messageOf(cause)}`, { cause });
    }
  }
}

/** The files in which the settings of `schema` are kept. */
export function settingsStore<D extends SettingsDefinition>(
  schema: SettingsSchema<D>,
  options: SettingsStoreOptions,
): SettingsStore<D> {
  return new SettingsStore(schema, options);
}
