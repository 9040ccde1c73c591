import type { Journal, JournalOptions, JournalRecord } from "./types.js";

/** A journal in memory. Records are copied on the way in and out, and `records` is the live list. */
export function memoryJournal({
  includeState = false,
}: JournalOptions = {}): Journal & { readonly records: JournalRecord[] } {
  const records: JournalRecord[] = [];
  return {
    records,
    includeState,
    write: (record) => void records.push(structuredClone(record)),
    read: async () => structuredClone(records),
  };
}
