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
import { described, setOwn, survivesJson } from "../values.js";
import { numberSlots } from "../wasm/slots.js";
import { fieldsToJson, named, toJson } from "./json.js";
import { isPlain, type Outline, type PackedLayer, send } from "./packed.js";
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
const SCOPES: readonly string[] = ["session", "workspace", "user"];
const SLOTS_PER_FIELD = 3;
/** The core indexes each layer, and the override, by the ids of the fields. */
const INDEX_BYTES_PER_FIELD = 16;

/** In the order of `SCOPES`. */
type Layers = [PackedLayer, PackedLayer, PackedLayer];
type Values = readonly (SettingValue | null)[];

/** An override passed in place of the options would otherwise be ignored. */
function overrideIn(options: { override?: unknown } | null | undefined): unknown {
  if (options === undefined) return undefined;
  if (typeof options !== "object" || !survivesJson(options))
    throw new ConfigError(`the options cannot be ${described(options)}; pass { override: layer }`);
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
  #layers!: Layers;
  #primary!: string;
  /** Their values, by their origin. That of the override, which is first, has none. */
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
    this.handle.set(named("scope", scope), named("target", target), json);
    this.#retake(scope);
  }

  /** Drops a target from one layer, in memory, and says whether it was there. */
  unset(scope: SettingsScope, target: TargetName<D>): boolean {
    const wasSet = this.handle.unset(named("scope", scope), named("target", target));
    if (wasSet) this.#retake(scope);
    return wasSet;
  }

  /** Replaces the layers, or the primary, that are given. Returns what it skipped in them. */
  update(layers: SettingsLayers<D>): Diagnostic[] {
    const json = toJson(layers);
    const problems = this.handle.update(json);
    this.#take(JSON.parse(this.handle.layers()));
    return JSON.parse(problems);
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
    for (const key in layers) if (key !== "primary" && !SCOPES.includes(key)) return false;
    const session = this.#outline.pack(layers.session);
    const workspace = this.#outline.pack(layers.workspace);
    const user = this.#outline.pack(layers.user);
    const primary = layers.primary ?? "";
    if (!session || !workspace || !user || typeof primary !== "string" || !survivesJson(primary)) return false;
    return this.#hold([session, workspace, user], primary);
  }

  /** Follows a change that the core has made to one layer. */
  #retake(scope: SettingsScope): void {
    const changed = this.#outline.pack(this.layer(scope)) as PackedLayer;
    const layers = this.#layers.map((layer, at) => (SCOPES[at] === scope ? changed : layer));
    this.#hold(layers as Layers, this.#primary);
  }

  #hold(layers: Layers, primary: string): boolean {
    const [session, workspace, user] = layers;
    const open = () => {
      const schema = this.schema.sparedHandle();
      const first = send(session, 0);
      const second = send(workspace, first);
      return schema.resolver(first, second, send(user, second), primary);
    };
    const handle = open();
    if (handle === undefined) return false;
    const { defaults } = this.#outline;
    const packedBytes = Float64Array.BYTES_PER_ELEMENT * (session.length + workspace.length + user.length);
    const size = packedBytes + primary.length + INDEX_BYTES_PER_FIELD * defaults.length;
    this.#core?.evict();
    this.#core = new Resident(size, open as () => SettingsResolverHandle, handle);
    this.#layers = layers;
    this.#primary = primary;
    this.#values = [[], session.values, workspace.values, user.values, [primary], defaults];
    return true;
  }
}
