export { fileLabels } from "../evidence/labels.js";
export * from "../journal/files.js";
export { loadAnyFile } from "../record/files.js";
export type { JournalSource } from "../record/sources.js";
export { type Change, replayJournal, type Streamed, type StreamOptions } from "../record/stream.js";
export * from "../rules/files.js";
export type { LoadedSettings, PersistedScope, SettingsStore, SettingsStoreOptions } from "../settings/store.js";
export { PERSISTED_SCOPES, settingsStore } from "../settings/store.js";
export * from "../tables/files.js";
