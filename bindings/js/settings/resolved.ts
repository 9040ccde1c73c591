import type { ResolvedSetting, SettingSource } from "../generated/huncho.js";
import type {
  FieldName,
  FieldOfKind,
  FieldValue,
  OrUnset,
  ResolvedValues,
  SettingsDefinition,
  TargetName,
} from "./types.js";

type Mode<D extends SettingsDefinition, T extends TargetName<D>> =
  "mode" extends FieldName<D, T>
    ? Extract<FieldValue<D, T, "mode" & FieldName<D, T>>, string> | OrUnset<D, T, "mode" & FieldName<D, T>, "">
    : "";

/** Every field of a target, with who set it. It is the caller's own copy. */
export class ResolvedSettings<
  D extends SettingsDefinition = SettingsDefinition,
  T extends TargetName<D> = TargetName<D>,
> {
  declare readonly target: T;
  declare readonly values: ResolvedValues<D, T>;

  /** @internal */
  constructor(target: T, values: Record<string, ResolvedSetting>) {
    this.target = target;
    this.values = values as ResolvedValues<D, T>;
  }

  /** The label in a `model` field, or `""`. */
  model(field: FieldOfKind<D, T, "model">): string {
    return this.#text(field);
  }

  /** The member in an `enum` or `strategy` field, or `""`. */
  enum<F extends FieldOfKind<D, T, "enum" | "strategy">>(
    field: F,
  ): Extract<FieldValue<D, T, F>, string> | OrUnset<D, T, F, ""> {
    return this.#text(field) as Extract<FieldValue<D, T, F>, string>;
  }

  /** The member in the field called `mode`, or `""`. */
  mode(): Mode<D, T> {
    return this.#text("mode") as Mode<D, T>;
  }

  /** The labels in a `model_list` field, or `[]`. */
  list<F extends FieldOfKind<D, T, "model_list">>(field: F): Extract<FieldValue<D, T, F>, string[]> {
    const value = this.#field(field)?.value;
    return (Array.isArray(value) ? value.slice() : []) as Extract<FieldValue<D, T, F>, string[]>;
  }

  /** The number in an `int` field, or 0. */
  int(field: FieldOfKind<D, T, "int">): number {
    const value = this.#field(field)?.value;
    return typeof value === "number" ? value : 0;
  }

  /** Who set a field. */
  source(field: FieldName<D, T>): SettingSource {
    return this.#field(field)?.source ?? "default";
  }

  #field(name: string): ResolvedSetting | undefined {
    return Object.hasOwn(this.values, name) ? (this.values as Record<string, ResolvedSetting>)[name] : undefined;
  }

  #text(field: string): string {
    const value = this.#field(field)?.value;
    return typeof value === "string" ? value : "";
  }
}
