// The types that follow from a schema. A definition that is only known at run time gives plain strings.
import type { SettingKind, SettingSource, SettingValue } from "../generated/huncho.js";

/** The argument of `defineSettings`. */
export interface SettingsDefinition {
  /** The labels that may be pinned. Without it, any may. */
  models?: readonly string[];
  targets: Readonly<Record<string, SettingsTargetDefinition>>;
}

/** A decision point. */
export interface SettingsTargetDefinition {
  doc?: string;
  /** The target whose fields of the same name apply where this one has no value. */
  parent?: string;
  /** Whether a field of the kind `model` falls back on the primary model. */
  inheritsPrimaryModel?: boolean;
  fields: Readonly<Record<string, SettingsFieldDefinition>>;
}

/** One setting of a target. */
export interface SettingsFieldDefinition {
  kind: SettingKind;
  /** The members of an `enum` or a `strategy`. Without any, every string passes. */
  enum?: readonly string[];
  min?: number;
  max?: number;
  default?: string | number | readonly string[] | null;
  doc?: string;
}

type Definition = SettingsDefinition;
type Fields<D extends Definition, T extends TargetName<D>> = D["targets"][T]["fields"];

export type TargetName<D extends Definition> = keyof D["targets"] & string;

export type FieldName<D extends Definition, T extends TargetName<D>> = keyof Fields<D, T> & string;

/** The fields of a target that are of the kind `K`. */
export type FieldOfKind<D extends Definition, T extends TargetName<D>, K extends SettingKind> = {
  [F in FieldName<D, T>]: Fields<D, T>[F] extends { kind: infer Kind } ? (K extends Kind ? F : never) : never;
}[FieldName<D, T>];

type Label<D> = D extends { models: readonly (infer L extends string)[] } ? L : string;

type Member<F> = F extends { enum: readonly (infer M extends string)[] } ? ([M] extends [never] ? string : M) : string;

type ValueOf<F, Model, List> = F extends { kind: infer Kind }
  ? Kind extends "int"
    ? number
    : Kind extends "model_list"
      ? List
      : Kind extends "model"
        ? Model
        : Member<F>
  : SettingValue;

/** What a field may be set to. */
export type FieldInput<D extends Definition, T extends TargetName<D>, F extends FieldName<D, T>> = ValueOf<
  Fields<D, T>[F],
  Label<D>,
  readonly Label<D>[]
>;

/** A field's value in normal form. A model is any string, as the primary need not be among the labels. */
export type FieldValue<D extends Definition, T extends TargetName<D>, F extends FieldName<D, T>> = ValueOf<
  Fields<D, T>[F],
  string,
  Label<D>[]
>;

/** `Unset`, unless the field has a default. */
export type OrUnset<D extends Definition, T extends TargetName<D>, F extends FieldName<D, T>, Unset> = Fields<
  D,
  T
>[F] extends { default: string | number | readonly string[] }
  ? never
  : Unset;

/** New values for some fields of a target. */
export type FieldInputs<D extends Definition, T extends TargetName<D>> = {
  readonly [F in FieldName<D, T>]?: FieldInput<D, T, F>;
};

/** `{ target: { field: value } }`. `null`, a blank string and `[]` mean unset. */
export type SettingsLayer<D extends Definition = Definition> = {
  readonly [T in TargetName<D>]?:
    | { readonly [F in FieldName<D, T>]?: FieldInput<D, T, F> | "" | null | undefined }
    | undefined;
};

export interface SettingsLayers<D extends Definition = Definition> {
  readonly session?: SettingsLayer<D> | null | undefined;
  readonly workspace?: SettingsLayer<D> | null | undefined;
  readonly user?: SettingsLayer<D> | null | undefined;
  /** The session's main model, used as it is. */
  readonly primary?: string | null | undefined;
}

export interface ResolveOptions<D extends Definition = Definition> {
  /** The layer of the operation that asks. It is not kept. */
  readonly override?: SettingsLayer<D> | null | undefined;
}

export type ResolvedValues<D extends Definition, T extends TargetName<D>> = {
  [F in FieldName<D, T>]: { value: FieldValue<D, T, F> | OrUnset<D, T, F, null>; source: SettingSource };
};
