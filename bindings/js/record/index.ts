export type {
  FileKind,
  Obstacle,
  Recording,
  RecordingFindings,
  RecordingKind,
  RecordingSummary,
} from "../generated/huncho.js";
export { inputOf } from "./input.js";
export { type LoadAnyOptions, type Loaded, loadAny } from "./load.js";
export type { RecorderOptions } from "./log.js";
export { mergeReplays } from "./merge.js";
export { recorder } from "./recorder.js";
export * from "./replay.js";
export type { RecordingResult, RecordingResults, RecordingTimelineRow } from "./results.js";
export type { RunRecorder, RunRecorderOptions } from "./runs.js";
export type { Recordable, RecordingReplayOptions } from "./subject.js";
export type { DmnRecorder, RecordOptions, TableRecorder } from "./tables.js";
