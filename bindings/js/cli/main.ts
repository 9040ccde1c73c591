import { Console } from "node:console";
import * as wasm from "../wasm/index.js";
import calibrate from "./calibrate.js";
import check from "./check.js";
import { type Command, EXIT, type ExitCode, helpOf, parsed, UsageError } from "./command.js";
import { errorLines } from "./diagnostics.js";
import diff from "./diff.js";
import evaluate from "./eval.js";
import { bold, columns, type Line, print, printAside } from "./output.js";
import play from "./play.js";
import replay from "./replay.js";
import sweep from "./sweep.js";
import test from "./test.js";
import types from "./types.js";

declare const PACKAGE_VERSION: string;

const COMMANDS = new Map<string, Command>(
  Object.entries({ replay, sweep, calibrate, eval: evaluate, check, diff, test, types, play }),
);

const overview = (): Line[] => [
  "Check, test and replay policies: clauses, decision tables, rules, nets and supervisors.",
  "",
  [bold("Usage: "), "huncho COMMAND [ARGUMENTS] [OPTIONS]"],
  "",
  bold("Commands:"),
  ...columns([...COMMANDS].map(([name, { summary }]) => [name, summary])),
  "",
  "POLICY is a file of any kind, or a JavaScript module that exports one: agent.mjs, or agent.mjs#name.",
  'The exit code is 0 on success, 1 when a check or gate fails, and 2 on bad usage or input. See "huncho COMMAND --help".',
  "",
  bold("Examples:"),
  "  huncho check policies/*.yaml",
  "  huncho replay route.yaml decisions.jsonl --with page.enter=0.9 --max-changed 20",
];

function shown(lines: Line[]): ExitCode {
  print(lines);
  return EXIT.ok;
}

async function main([name, ...args]: string[]): Promise<ExitCode> {
  if (name === undefined) {
    printAside(overview());
    return EXIT.badInput;
  }
  if (["--version", "-v", "-V"].includes(name)) return shown([PACKAGE_VERSION]);
  if (["--help", "-h", "help"].includes(name)) return args[0] ? main([args[0], "--help"]) : shown(overview());
  const command = COMMANDS.get(name);
  if (!command) throw new UsageError(`unknown command "${name}"; ${wasm.suggest(name, [...COMMANDS.keys()])}`);
  const [operands, values] = parsed(name, command, args);
  return values.help ? shown(helpOf(name, command)) : command.run(operands, values);
}

function fail(error: unknown): ExitCode {
  printAside(errorLines(error));
  if (process.env.HUNCHO_DEBUG) console.error(error);
  return EXIT.badInput;
}

let verdict: ExitCode | undefined;

/** A user's module may hold timers or sockets, so the process is ended once the output has left it. */
function exit(code: ExitCode): void {
  verdict = code;
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

// What a user's module logs must not mix with the results.
globalThis.console = new Console(process.stderr);
// A reader such as `head` may leave early, which changes no verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  verdict = fail(error);
  process.exit();
});
process.on("uncaughtException", (error) => exit(fail(error)));
// A gate must not pass because a module called `process.exit(0)`, or because its import never settled.
process.on("exit", () => {
  process.exitCode = verdict ?? fail(new UsageError("the policy's module ended the command; make it only export"));
});

main(process.argv.slice(2)).catch(fail).then(exit);
