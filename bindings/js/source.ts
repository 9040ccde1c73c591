// What the loaders of all kinds take.
import { ConfigError } from "./errors.js";
import { described } from "./values.js";

export interface SourceOptions {
  /** The name of the file, for errors. */
  readonly file?: string | undefined;
}

/** A table's faults have a class of their own. */
export type ErrorClass = new (message: string, options?: ErrorOptions) => Error;

/** `text`, once it is known to be a string. */
export function checkedText(text: unknown, caller: string, Fault: ErrorClass = ConfigError): string {
  if (typeof text === "string") return text;
  throw new Fault(`${caller}: got ${described(text)}; give the file's text, as from readFileSync(path, "utf8")`);
}
