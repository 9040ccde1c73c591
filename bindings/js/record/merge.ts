import type { RecordingFindings, RecordingSummary, ReplaySummary } from "../generated/huncho.js";
import { plainCopy } from "../values.js";
import * as wasm from "../wasm/index.js";

/** Adds up the replays of a journal's shards, which gives exactly the counts and findings of the whole. */
export function mergeReplays(parts: readonly RecordingSummary[]): RecordingSummary;
export function mergeReplays(parts: readonly ReplaySummary[]): ReplaySummary;
export function mergeReplays(parts: readonly ReplaySummary[]): ReplaySummary {
  const copies = Array.from(parts, (part) => plainCopy({ ...part, results: undefined, changes: undefined }, 3));
  const counts = wasm.mergeReplays(copies);
  if (!copies.some((part) => "notReplayable" in part)) return counts;
  const findings = copies as unknown as [RecordingFindings, ...RecordingFindings[]];
  // Nothing has fired or appeared yet, and the first part names all that may never.
  const none = { ...findings[0], notReplayable: 0, notReplayableReasons: [], failed: 0, failedReasons: [] };
  return { ...counts, ...findings.reduce((whole, part) => wasm.mergeFindings(whole, part), none) };
}
