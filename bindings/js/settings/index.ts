export type {
  ResolvedSetting,
  SettingCandidate,
  SettingExplanation,
  SettingKind,
  SettingSource,
  SettingsChange,
  SettingsField,
  SettingsScope,
  SettingsTarget,
  SettingValue,
} from "../generated/huncho.js";
export type { ResolvedSettings } from "./resolved.js";
export type { SettingsResolver } from "./resolver.js";
export { defineSettings, SETTING_MODES, type SettingsSchema } from "./schema.js";
export * from "./tool.js";
export type { ResolveOptions, SettingsDefinition, SettingsLayer, SettingsLayers } from "./types.js";
