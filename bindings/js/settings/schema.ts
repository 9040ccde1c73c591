import type { SettingsField, SettingsSchemaHandle, SettingsTarget } from "../generated/huncho.js";
import * as wasm from "../wasm/index.js";
import { fieldsToJson, named, toJson } from "./json.js";
import { Outline } from "./packed.js";
import { Resident } from "./resident.js";
import { SettingsResolver } from "./resolver.js";
import type {
  FieldInputs,
  FieldName,
  FieldValue,
  SettingsDefinition,
  SettingsLayer,
  SettingsLayers,
  TargetName,
} from "./types.js";

/** The members of a `mode` field: never, when the user accepts the offer, or every time. */
export const SETTING_MODES = Object.freeze(["off", "offer", "always"] as const);

/** The targets that a host declares. */
export class SettingsSchema<D extends SettingsDefinition = SettingsDefinition> {
  readonly #core: Resident<SettingsSchemaHandle>;
  readonly #outline: Outline;

  /** @internal */
  constructor(definition: D) {
    const json = toJson(definition);
    this.#core = new Resident(json.length, () => new wasm.SettingsSchemaHandle(json));
    this.#outline = new Outline(JSON.parse(this.handle.outline()));
  }

  /** @internal */
  get outline(): Outline {
    return this.#outline;
  }

  /** @internal For a new resolver, which must not push out the schema that the next one needs. */
  sparedHandle(): SettingsSchemaHandle {
    this.#core.spare();
    return this.#core.handle;
  }

  /** @internal */
  get handle(): SettingsSchemaHandle {
    return this.#core.handle;
  }

  /** Every target, sorted by name. */
  targets(): (SettingsTarget & { name: TargetName<D> })[] {
    return JSON.parse(this.handle.targets());
  }

  /** The target called `name`, if there is one. */
  target(name: string): (SettingsTarget & { name: TargetName<D> }) | undefined {
    return JSON.parse(this.handle.target(named("target", name))) ?? undefined;
  }

  /** The field called `name` of a target, if there is one. */
  field(target: string, name: string): SettingsField | undefined {
    return this.target(target)?.fields.find((field) => field.name === name);
  }

  /** The normal form of `raw`. Throws a `ConfigError` that says what the field allows. */
  validate<T extends TargetName<D>, F extends FieldName<D, T>>(target: T, field: F, raw: unknown): FieldValue<D, T, F> {
    const json = toJson(raw);
    return JSON.parse(this.handle.validate(named("target", target), named("field", field), json));
  }

  /** A copy of `layer` in which `fields` are set. For a layer that its owner keeps, such as an override. */
  put<T extends TargetName<D>>(
    layer: SettingsLayer<D> | undefined,
    target: T,
    fields: FieldInputs<D, T>,
  ): SettingsLayer<D> {
    const [layerJson, fieldsJson] = [toJson(layer), fieldsToJson(fields)];
    return JSON.parse(this.handle.put(layerJson, named("target", target), fieldsJson));
  }

  /** A copy of `layer` without `target`. */
  clear(layer: SettingsLayer<D> | undefined, target: TargetName<D>): SettingsLayer<D> {
    const json = toJson(layer);
    return JSON.parse(this.handle.clear(json, named("target", target)));
  }

  /** The resolver of one session. There is nothing to free. */
  resolver(layers?: SettingsLayers<D>): SettingsResolver<D> {
    return new SettingsResolver(this, layers);
  }
}

/** Declares typed settings. Throws a `ConfigError` if the definition cannot work. */
export function defineSettings<const D extends SettingsDefinition>(
  definition: D,
): SettingsSchema<0 extends 1 & D ? SettingsDefinition : D> {
  return new SettingsSchema(definition) as SettingsSchema<0 extends 1 & D ? SettingsDefinition : D>;
}
