import type { Diagnostic } from "huncho-wasm";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const diagnosticOf = (error: unknown): Diagnostic =>
  (error as { diagnostic?: Diagnostic }).diagnostic ?? { code: "fault", severity: "error", message: messageOf(error) };

/** What `work` gives, or the message of what it throws. */
export function orMessage<T extends object>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    return messageOf(error);
  }
}
