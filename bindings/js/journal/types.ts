import type { JournalRecord, Skipped } from "../generated/huncho.js";

export type { JournalRecord, Skipped };

export interface Journal {
  write(record: JournalRecord): void | Promise<void>;
  read(): Promise<JournalRecord[]>;
  /** Whether `decide` should put what the model was shown in each record. */
  readonly includeState?: boolean | undefined;
}

export interface JournalOptions {
  /** Keeps what the model was shown, which may be personal or secret. Otherwise a record has only its hash. */
  readonly includeState?: boolean | undefined;
}

export interface ReadOptions {
  /** Called for each torn fragment that is passed over. By default, that is a process warning. */
  readonly onSkip?: ((skipped: Skipped) => void) | undefined;
}

export interface FrameOptions {
  /** Keeps only the keys of one part of the journal: `index` runs from 1 to `count`. */
  readonly shard?: { readonly index: number; readonly count: number } | undefined;
}
