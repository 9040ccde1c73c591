import type { AnyRecord, FrameReplay, RecordingFrameReplay, Via } from "huncho-wasm";
import type { Replayed, Row } from "./types.js";

export type AnyReplay = FrameReplay | RecordingFrameReplay;

const PAGE_ROWS = 8;
const MOST_CHARACTERS = 400;

function about(record: AnyRecord): string {
  const given = "kind" in record ? (record.facts ?? record.metrics) : record.state;
  if (typeof given !== "object" || !given) return String(given ?? "");
  return Object.entries(given)
    .map(([name, value]) => `${name} ${JSON.stringify(value?.$date ?? value)}`)
    .join(" · ");
}

/** A journal is not trusted to have the types that it should. */
export function rowOf(index: number, result: { record: AnyRecord; outcome: string; via: Via; changed: boolean }): Row {
  const { record, outcome, via, changed } = result;
  return {
    index,
    t: typeof record.t === "string" ? record.t : "",
    key: String(record.key),
    recorded: String(record.outcome),
    replayed: outcome,
    via,
    changed,
    about: about(record).slice(0, MOST_CHARACTERS),
  };
}

/** The counts and one page of the changes, or nothing if the journal has no record of the policy. */
export function summarise({ results, ...summary }: AnyReplay, wanted: number): Replayed | undefined {
  if (summary.n === 0 && !("notReplayable" in summary && summary.notReplayable > 0)) return undefined;
  const pages = Math.max(Math.ceil(summary.changed / PAGE_ROWS), 1);
  const page = Math.min(wanted, pages - 1);
  const changes: Row[] = [];
  let skip = page * PAGE_ROWS;
  for (const index of results.changedIndexes()) {
    const result = skip-- > 0 ? undefined : results.ofRecord(index);
    if (result && changes.push(rowOf(index, result)) === PAGE_ROWS) break;
  }
  let first = changes[0]?.index ?? 0;
  while (results.length > 0 && !results.ofRecord(first)) first++;
  return { summary, changes, page, pages, first };
}
