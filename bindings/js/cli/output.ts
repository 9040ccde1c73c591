// Writes to the terminal. Text stays apart from its style until then, so that what a file holds cannot pass for a
// control sequence.
import { styleText } from "node:util";

type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export type Span = string | { readonly style: Style; readonly text: string };
export type Line = Span | readonly Span[];

const styled =
  (style: Style) =>
  (text: string): Span => ({ style, text });

export const bold = styled("bold");
export const dim = styled("dim");
export const red = styled("red");
export const green = styled("green");
export const yellow = styled("yellow");
export const cyan = styled("cyan");

const textOf = (span: Span): string => (typeof span === "string" ? span : span.text);

const printable = (text: string): string =>
  text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);

function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb";
}

function write(stream: NodeJS.WriteStream, lines: readonly Line[]): void {
  const coloured = hasColour(stream);
  const shown = (span: Span): string =>
    typeof span === "string" || !coloured
      ? printable(textOf(span))
      : styleText(span.style, printable(span.text), { validateStream: false });
  stream.write(lines.map((line) => `${[line].flat().map(shown).join("").trimEnd()}\n`).join(""));
}

/** Results. */
export const print = (lines: readonly Line[]): void => write(process.stdout, lines);

/** Everything else. */
export const printAside = (lines: readonly Line[]): void => write(process.stderr, lines);

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Indented rows, with each column as wide as its widest cell. `isNumeric` picks those that align right. */
export function columns(rows: readonly (readonly Span[])[], isNumeric = (_column: number): boolean => false): Line[] {
  const widthOf = (cell: Span): number => [...printable(textOf(cell))].length;
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  return rows.map((row) =>
    row.flatMap((cell, column) => {
      const padding = " ".repeat((widths[column] as number) - widthOf(cell));
      return isNumeric(column) ? ["  ", padding, cell] : ["  ", cell, padding];
    }),
  );
}

/** A heading and its lines after a blank one, or nothing if there are no lines. */
export const section = (heading: string, lines: readonly Line[]): Line[] =>
  lines.length === 0 ? [] : ["", bold(heading), ...lines];

export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A dash stands for a figure that is undefined, such as 0/0. */
export const fixed = (value: number | undefined): string =>
  Number.isFinite(value) ? (value as number).toFixed(3) : "-";

export const warn = (message: string): void => printAside([[yellow("warning"), `: ${message}`]]);
