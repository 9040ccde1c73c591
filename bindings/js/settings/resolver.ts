import { ConfigError } from "../errors.js";
import type {
  Diagnostic,
  ResolvedSetting,
  SettingExplanation,
  SettingSource,
  SettingsResolverHandle,
  SettingsScope,
  SettingValue,
} from "../generated/huncho.js";
import { setOwn } from "../values.js";
import { numberSlots } from "../wasm/slots.js";
import { fieldsToJson, named, survivesJson, toJson } from "./json.js";
import { isPlain, type Outline, send } from "./packed.js";
import { Resident } from "./resident.js";
import { ResolvedSettings } from "./resolved.js";
import type { SettingsSchema } from "./schema.js";
import type {
  FieldInputs,
  FieldName,
  ResolveOptions,
  SettingsDefinition,
  SettingsLayer,
  SettingsLayers,
  TargetName,
} from "./types.js";

/** In the order of the core. */
const SOURCES: readonly SettingSource[] = ["override", "session", "workspace", "user", "inherited", "default"];
const LAYER_KEYS = ["session", "workspace", "user", "primary"];
const SLOTS_PER_FIELD = 3;
/** The core indexes each layer, and the override, by the ids of the fields. */
const INDEX_BYTES_PER_FIELD = 16;

type Values = readonly (SettingValue | null)[];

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

  readonly #outline: Outline;
  #core!: Resident<SettingsResolverHandle>;
  /** The values that the handle was made from, by their origin. That of the override, which is first, has none. */
  #values!: readonly Values[];

  /** @internal */
  constructor(schema: SettingsSchema<D>, layers: SettingsLayers<D> | undefined) {
    this.schema = schema;
    this.#outline = schema.outline;
    // Only layers that have nothing to report or to normalise are taken as they are.
    const isTaken = this.#take(layers ?? {});
    if (!isTaken) this.#take({});
    this.problems = isTaken ? [] : this.update(layers ?? {});
  }

  /** @internal */
  get handle(): SettingsResolverHandle {
    return this.#core.handle;
  }

  /** The value and source of each field of `target`. */
  resolve<T extends TargetName<D>>(target: T, options?: ResolveOptions<D>): ResolvedSettings<D, T> {
    const override = overrideIn(options);
    return new ResolvedSettings(target, this.#resolve(target, override) ?? this.#resolveOdd(target, override));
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

  /** Nothing, unless the target is known and the override is in normal form. */
  #resolve(name: string, override: unknown): Record<string, ResolvedSetting> | undefined {
    const target = this.#outline.targets.get(name);
    const packed = this.#outline.pack(override);
    if (target === undefined || packed === undefined) return undefined;
    const { handle } = this.#core;
    const { firstId, fields } = target;
    const room = Math.max(packed.length, SLOTS_PER_FIELD * fields.length);
    numberSlots(room);
    if (!handle.resolve(room, send(packed, 0), firstId, fields.length)) return undefined;

    const slots = numberSlots(room);
    const values: Record<string, ResolvedSetting> = {};
    for (let field = 0, at = 0; field < fields.length; field++, at += SLOTS_PER_FIELD) {
      const origin = (slots[at + 1] as number) | 0;
      const holder = origin === 0 ? packed.values : (this.#values[origin] as Values);
      const value = holder[(slots[at + 2] as number) | 0] as SettingValue | null;
      const source = SOURCES[(slots[at] as number) | 0] as SettingSource;
      setOwn(values, fields[field] as string, { value: Array.isArray(value) ? value.slice() : value, source });
    }
    return values;
  }

  #resolveOdd(target: string, override: unknown): Record<string, ResolvedSetting> {
    const json = toJson(override);
    const normal = JSON.parse(this.handle.normalOverride(named("target", target), json));
    return this.#resolve(target, normal) as Record<string, ResolvedSetting>;
  }

  /** Holds `layers` from now on, if they are plain data in normal form, and says whether it does. */
  #take(layers: unknown): boolean {
    if (!isPlain(layers)) return false;
    for (const key in layers) if (!LAYER_KEYS.includes(key)) return false;
    const outline = this.#outline;
    const session = outline.pack(layers.session);
    const workspace = outline.pack(layers.workspace);
    const user = outline.pack(layers.user);
    const primary = layers.primary ?? "";
    if (!session || !workspace || !user) return false;
    if (typeof primary !== "string" || !survivesJson(primary)) return false;

    const open = () => {
      const schema = this.schema.sparedHandle();
      const first = send(session, 0);
      const second = send(workspace, first);
      return schema.resolver(first, second, send(user, second), primary);
    };
    const handle = open();
    if (handle === undefined) return false;
    this.#core?.evict();
    const packedBytes = Float64Array.BYTES_PER_ELEMENT * (session.length + workspace.length + user.length);
    const size = packedBytes + primary.length + INDEX_BYTES_PER_FIELD * outline.defaults.length;
    this.#core = new Resident(size, open as () => SettingsResolverHandle, handle);
    this.#values = [[], session.values, workspace.values, user.values, [primary], outline.defaults];
    return true;
  }

  #change<R>(change: (handle: SettingsResolverHandle) => R): R {
    const { handle } = this;
    const result = change(handle);
    this.#take(JSON.parse(handle.layers()));
    return result;
  }
}
