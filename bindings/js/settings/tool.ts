import { ConfigError } from "../errors.js";
import type { PolicyToolDefinition, PolicyToolRequest, SettingsChange } from "../generated/huncho.js";
import { named, toJson } from "./json.js";
import { SettingsResolver } from "./resolver.js";
import type { SettingsStore } from "./store.js";
import type { FieldInputs, SettingsDefinition, SettingsLayer, TargetName } from "./types.js";

/** Work under way that takes settings of its own. Its owner passes `override` to `resolve`, and both end together. */
export interface SettingsOperation<D extends SettingsDefinition = SettingsDefinition> {
  /** The targets that it accepts. */
  readonly targets: readonly TargetName<D>[];
  /** The tool puts a new layer here. */
  override?: SettingsLayer<D> | undefined;
}

export interface PolicyToolOptions<D extends SettingsDefinition = SettingsDefinition> {
  readonly resolver: SettingsResolver<D>;
  /** Asks the user. Nothing changes unless it gives `true`. */
  readonly confirm: (change: SettingsChange) => boolean | PromiseLike<boolean>;
  /** Where `workspace` and `user` are saved. Without it, those scopes are refused. */
  readonly store?: Pick<SettingsStore<NoInfer<D>>, "setFields" | "unsetTarget"> | undefined;
  /** The operation under way, if there is one. */
  readonly operation?: (() => SettingsOperation<NoInfer<D>> | undefined) | undefined;
  /** Tells the user of a change that was made. */
  readonly onChange?: ((change: SettingsChange) => void) | undefined;
}

export interface PolicyToolResult {
  /** The answer for the model. */
  text: string;
  /** Whether the call was refused or declined, in which case nothing changed. */
  isError: boolean;
}

export interface PolicyTool extends PolicyToolDefinition {
  /** Takes the model's input, as an object or as JSON text. */
  readonly handler: (input?: unknown) => Promise<PolicyToolResult>;
}

/** The `policy` tool, with which a model shows the settings or records a choice that its user stated. */
export function policyTool<D extends SettingsDefinition>(options: PolicyToolOptions<D>): PolicyTool {
  const { resolver, confirm, store, operation: underWay, onChange } = options ?? {};
  if (!(resolver instanceof SettingsResolver)) {
    throw new ConfigError("policyTool: `resolver` is missing; give what schema.resolver() gave");
  }
  if (typeof confirm !== "function") {
    throw new ConfigError("policyTool: `confirm` is missing; give a function that asks the user about each change");
  }

  for (const [name, hook] of Object.entries({ operation: underWay, onChange })) {
    if (hook !== undefined && typeof hook !== "function")
      throw new ConfigError(`policyTool: \`${name}\` must be a function`);
  }

  function read(input: unknown, operation: SettingsOperation<D> | undefined): PolicyToolRequest {
    const [json, override] = [toJson(input), toJson(operation?.override)];
    const targets = operation?.targets.map((name) => named("target", name));
    return JSON.parse(resolver.handle.toolRequest(json, targets, override));
  }

  /** Refuses what cannot be done before the user is asked, and gives the work for when they agree. */
  function prepare(change: SettingsChange, operation: SettingsOperation<D> | undefined): () => Promise<void> {
    const { action, scope } = change;
    const target = change.target as TargetName<D>;
    const fields = change.fields as FieldInputs<D, TargetName<D>>;
    if (scope === "operation") {
      return async () => {
        if (!operation || operation !== underWay?.()) throw new ConfigError("the operation has ended");
        operation.override = resolver.schema.put(operation.override, target, fields);
      };
    }
    if (scope !== "session" && !store) {
      throw new ConfigError(`this host does not save ${scope} settings; ask the user whether "session" will do`);
    }
    // The file comes first: if it cannot be written, memory must not change either.
    return async () => {
      if (action === "set") {
        if (scope !== "session") await store?.setFields(scope, target, fields);
        resolver.set(scope, target, fields);
      } else {
        if (scope !== "session") await store?.unsetTarget(scope, target);
        resolver.unset(scope, target);
      }
    };
  }

  async function handler(input?: unknown): Promise<PolicyToolResult> {
    let change: SettingsChange;
    try {
      const operation = underWay?.();
      const request = read(input, operation);
      if ("show" in request) return { text: request.show, isError: false };
      change = request.change;
      const apply = prepare(change, operation);
      if ((await confirm(JSON.parse(toJson(change)))) !== true) {
        return { text: "The user declined, and nothing was changed. Do not try again unless they ask.", isError: true };
      }
      await apply();
    } catch (error) {
      if (ConfigError.isInstance(error)) return { text: `Nothing was changed: ${error.message}`, isError: true };
      throw error;
    }
    const override = toJson(underWay?.()?.override);
    const text = `Done. ${change.description}. Tell the user. Now in force:\n${resolver.handle.summary(change.target, override)}`;
    onChange?.(change);
    return { text, isError: false };
  }

  return { ...(JSON.parse(resolver.handle.toolDefinition()) as PolicyToolDefinition), handler };
}
