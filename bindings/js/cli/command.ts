// What a command declares, and how its arguments are read and its help is written from that.
import { parseArgs } from "node:util";
import * as wasm from "../wasm/index.js";
import { bold, columns, type Line } from "./output.js";

export const EXIT = { ok: 0, failed: 1, badInput: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A mistake in the command line, or in what it names. */
export class UsageError extends Error {}

export interface Option {
  /** What the help calls its value. A switch has none. */
  readonly value?: string;
  readonly repeats?: true;
  readonly short?: string;
  readonly help: string;
}

type Options = Readonly<Record<string, Option>>;

export type Values<O extends Options> = {
  readonly [Name in keyof O]?: O[Name] extends { repeats: true }
    ? string[]
    : O[Name] extends { value: string }
      ? string
      : boolean;
};

export interface Command<O extends Options = Options> {
  /** As in `POLICY [INPUT]` or `JOURNAL...`, from which their number is checked. */
  readonly operands: string;
  readonly summary: string;
  readonly details: string;
  readonly options: O;
  readonly examples: readonly string[];
  run(operands: string[], values: Values<O>): Promise<ExitCode>;
}

export const command = <const O extends Options>(declared: Command<O>): Command => declared as unknown as Command;

export const JSON_OPTION = { json: { help: "Print the result as JSON" } } as const;
const HELP_OPTION: Options = { help: { short: "h", help: "Print this help" } };

export function helpOf(name: string, { operands, summary, details, options, examples }: Command): Line[] {
  const rows = Object.entries({ ...options, ...HELP_OPTION }).map(([option, { value, short, help }]) => [
    `${short ? `-${short}, ` : ""}--${option}${value ? ` ${value}` : ""}`,
    help,
  ]);
  return [
    `${summary}.`,
    "",
    [bold("Usage: "), `huncho ${name} ${operands} [OPTIONS]`],
    "",
    ...details.split("\n"),
    "",
    bold("Options:"),
    ...columns(rows),
    "",
    bold("Examples:"),
    ...examples.map((example) => `  ${example}`),
  ];
}

export function parsed(name: string, declared: Command, args: string[]): [string[], Values<Options>] {
  const known = Object.entries({ ...declared.options, ...HELP_OPTION });
  const options = Object.fromEntries(
    known.map(([option, { value, repeats, short }]) => [
      option,
      { type: value ? ("string" as const) : ("boolean" as const), multiple: repeats === true, ...(short && { short }) },
    ]),
  );
  const misuse = (message: string): UsageError => new UsageError(`${message}; see "huncho ${name} --help"`);
  // Not strict, as that refuses a negative number and words its errors for programmers.
  const { positionals, values, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  if (values.help) return [[], { help: true }];
  const seen = new Set<string>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const [, option] = known.find(([option]) => option === token.name) ?? [];
    const flags = known.map(([option]) => `--${option}`);
    if (!option) throw new UsageError(`unknown option ${token.rawName}; ${wasm.suggest(token.rawName, flags)}`);
    const lacksValue = token.value === undefined || (!token.inlineValue && token.value.startsWith("--"));
    if (option.value && lacksValue) throw misuse(`${token.rawName} needs a value, ${option.value}`);
    if (!option.value && token.value !== undefined) throw misuse(`${token.rawName} takes no value`);
    if (option.value && !option.repeats && seen.has(token.name)) throw misuse(`${token.rawName} is given twice`);
    seen.add(token.name);
  }
  const words = declared.operands.split(" ");
  const lacking = words.filter((word) => !word.startsWith("["))[positionals.length];
  if (lacking) throw misuse(`${lacking.replace("...", "")} is missing`);
  if (!declared.operands.includes("...") && positionals.length > words.length)
    throw misuse(`${JSON.stringify(positionals[words.length])} is one argument too many`);
  return [positionals, values as Values<Options>];
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function numberIn(text: string, option: string): number {
  if (DECIMAL.test(text.trim()) && Number.isFinite(Number(text))) return Number(text);
  throw new UsageError(`${option}: ${JSON.stringify(text)} is not a number; write it like 0.75`);
}

export function countIn(text: string, option: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`${option}: ${JSON.stringify(text)} is not a count; give a whole number, 0 or more`);
}
