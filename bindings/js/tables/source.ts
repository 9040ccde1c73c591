import { DecisionTableError } from "../errors.js";
import { described } from "../values.js";

export interface TableSourceOptions {
  /** The name of the file, for errors. */
  file?: string | undefined;
}

/** `source`, once it is known to be text. */
export function sourceText(source: unknown, loader: string): string {
  if (typeof source === "string") return source;
  throw new DecisionTableError(`${loader} takes the text of a file, not ${described(source)}; or use ${loader}File`);
}
