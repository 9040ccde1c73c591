export { fileLabels } from "../evidence/labels.js";
export * from "../journal/files.js";
export { loadSupervisorFile } from "../rules/load.js";
export type { LoadedSettings, PersistedScope, SettingsStore, SettingsStoreOptions } from "../settings/store.js";
export { PERSISTED_SCOPES, settingsStore } from "../settings/store.js";
export * from "../tables/files.js";
