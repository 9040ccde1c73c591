import { ConfigError } from "../errors.js";
import type {
  Diagnostic,
  SettingExplanation,
  SettingsDefinition,
  SettingsResolution,
  SettingsResolverHandle,
  SettingsScope,
} from "../generated/huncho.js";
import { fieldsToJson, isCopiedBy, named, toJson } from "./json.js";
import { Resident } from "./resident.js";
import { ResolvedSettings } from "./resolved.js";
import type { SettingsSchema } from "./schema.js";
import type { FieldInputs, FieldName, ResolveOptions, SettingsLayer, SettingsLayers, TargetName } from "./types.js";

/** How many answers are kept for a target: one for each operation that is likely to be under way. */
const ANSWERS_KEPT = 8;

/** The core's answer for a target under an override. It holds until a layer changes. */
interface Answer {
  /** A copy, as its owner may change the original. */
  readonly override: unknown;
  readonly resolution: SettingsResolution;
  readonly fields: readonly string[];
}

/** An override passed in place of the options would otherwise be ignored. */
function overrideIn(options: { override?: unknown } | undefined): unknown {
  for (const key in options) {
    if (key !== "override") throw new ConfigError(`there is no option ${toJson(key)}; pass { override: layer }`);
  }
  return options?.override;
}

/** The settings of one session. It keeps its own copy of the layers, and a change to them takes effect at once. */
export class SettingsResolver<D extends SettingsDefinition = SettingsDefinition> {
  readonly schema: SettingsSchema<D>;
  /** What was skipped in the layers that it was made from. */
  readonly problems: readonly Diagnostic[];

  readonly #core: Resident<SettingsResolverHandle>;
  readonly #answers = new Map<string, Answer[]>();

  /** @internal */
  constructor(schema: SettingsSchema<D>, layers: string) {
    this.schema = schema;
    this.#core = new Resident(layers, (text) => schema.handle.resolver(text));
    this.problems = JSON.parse(this.handle.problems());
  }

  /** @internal */
  get handle(): SettingsResolverHandle {
    return this.#core.handle;
  }

  /** The value and source of each field of `target`. */
  resolve<T extends TargetName<D>>(target: T, options?: ResolveOptions<D>): ResolvedSettings<D, T> {
    const override = overrideIn(options) ?? null;
    const answer =
      this.#answers.get(target)?.find((kept) => isCopiedBy(override, kept.override)) ?? this.#ask(target, override);
    return new ResolvedSettings(answer.resolution, answer.fields);
  }

  /** Each place that could have set a field, what is there, and which won. */
  explain<T extends TargetName<D>>(target: T, field: FieldName<D, T>, options?: ResolveOptions<D>): SettingExplanation {
    const override = toJson(overrideIn(options));
    return JSON.parse(this.handle.explain(named("target", target), named("field", field), override));
  }

  /** Each target with its doc, and the value and source of each field that has a value. */
  summary(options?: ResolveOptions<D>): string {
    const override = toJson(overrideIn(options));
    return this.handle.summary(undefined, override);
  }

  /** A copy of one layer, in normal form. */
  layer(scope: SettingsScope): SettingsLayer<D> {
    return JSON.parse(this.handle.layer(named("scope", scope)));
  }

  /** Sets fields in one layer, in memory. If one is invalid, none is set. */
  set<T extends TargetName<D>>(scope: SettingsScope, target: T, fields: FieldInputs<D, T>): void {
    const json = fieldsToJson(fields);
    this.#change((handle) => handle.set(named("scope", scope), named("target", target), json));
  }

  /** Drops a target from one layer, in memory, and says whether it was there. */
  unset(scope: SettingsScope, target: TargetName<D>): boolean {
    return this.#change((handle) => handle.unset(named("scope", scope), named("target", target)));
  }

  /** Replaces the layers, or the primary, that are given. Returns what it skipped in them. */
  update(layers: SettingsLayers<D>): Diagnostic[] {
    const json = toJson(layers);
    return JSON.parse(this.#change((handle) => handle.update(json)));
  }

  #ask(target: string, override: unknown): Answer {
    const json = toJson(override);
    const resolution: SettingsResolution = JSON.parse(this.handle.resolve(named("target", target), json));
    const answer = { override: JSON.parse(json), resolution, fields: Object.keys(resolution.values) };
    this.#answers.set(target, [answer, ...(this.#answers.get(target) ?? [])].slice(0, ANSWERS_KEPT));
    return answer;
  }

  #change<R>(change: (handle: SettingsResolverHandle) => R): R {
    const { handle } = this;
    const result = change(handle);
    this.#core.remember(handle.layers());
    this.#answers.clear();
    return result;
  }
}
