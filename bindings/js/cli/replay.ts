import type { Recording } from "../generated/huncho.js";
import { replayJournal, type StreamOptions } from "../record/stream.js";
import { type Recordable, recordedName } from "../record/subject.js";
import { command, countIn, EXIT, JSON_OPTION, numberIn, UsageError } from "./command.js";
import { journalsIn, warnOfSkipped } from "./journals.js";
import { counted, green, grouped, print, printAside, printJson, red } from "./output.js";
import { hunchoIn, openPolicy, POLICY_OPTIONS, retuned, WITH_OPTION } from "./policies.js";
import { withProgress } from "./progress.js";
import { type Replayed, replayLines } from "./replay-report.js";

function shardIn(text: string | undefined): StreamOptions["shard"] {
  if (text === undefined) return undefined;
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard ${text}: write i/n, with i from 1 to n, as in 2/4`);
}

/** How many of some number of records may be at fault. */
interface Limit {
  readonly text: string;
  allows(count: number, of: number): boolean;
}

function limitIn(text: string, option: string): Limit {
  if (!text.endsWith("%")) {
    const most = countIn(text, option);
    return { text, allows: (count) => count <= most };
  }
  const percent = numberIn(text.slice(0, -1), option);
  if (percent < 0 || percent > 100) throw new UsageError(`${option}: ${text} is not from 0% to 100%`);
  return { text, allows: (count, of) => count === 0 || (count * 100) / of <= percent };
}

function breaches(result: Replayed, changes: Limit | undefined, unknowns: Limit | undefined): string[] {
  const { n, changed, failed = 0, notReplayable = 0 } = result;
  return [
    failed > 0 && `${counted(failed, "record")} would now throw`,
    changes?.allows(changed, n) === false && `${grouped(changed)} changed, over --max-changed ${changes.text}`,
    unknowns?.allows(notReplayable, n + notReplayable) === false &&
      `${grouped(notReplayable)} not replayable, over --max-not-replayable ${unknowns.text}`,
  ].filter((breach) => breach !== false);
}

export default command({
  operands: "POLICY [JOURNAL...]",
  summary: "Show what a policy would have decided for the records of a journal",
  details: `Journals are read in order, in memory that grows with keys and not with records. They may be gzipped.
With none, or with "-", standard input is read. It is an error if they have no record of the policy.`,
  options: {
    ...WITH_OPTION,
    "max-changed": { value: "N", help: "Exit 1 if more records change: a count, or a share such as 2%" },
    "max-not-replayable": {
      value: "N",
      help: "Likewise for records that lack a fact. With --max-changed, 0 by default",
    },
    shard: { value: "i/n", help: "Replay only the keys of one part of the journal" },
    show: { value: "N", help: "How many changed records to list (default 10)" },
    name: { value: "NAME", help: "The name that a table, rules or a net were recorded under" },
    decision: { value: "NAME", help: "Which decision of a DMN model" },
    ...POLICY_OPTIONS,
    ...JSON_OPTION,
  },
  examples: [
    "huncho replay route.yaml decisions.jsonl --with page.enter=0.9",
    "huncho replay fees.dmn.yaml logs/*.jsonl.gz --max-changed 2%",
    "cat decisions.jsonl | huncho replay agent.mjs#route --json",
  ],
  async run([path, ...paths], values) {
    const { "max-changed": maxChanged, "max-not-replayable": maxUnknown = maxChanged && "0", name, decision } = values;
    const changeLimit = maxChanged === undefined ? undefined : limitIn(maxChanged, "--max-changed");
    const unknownLimit = maxUnknown === undefined ? undefined : limitIn(maxUnknown, "--max-not-replayable");
    const options = { name, decision, shard: shardIn(values.shard), changes: countIn(values.show ?? "10", "--show") };
    const opened = retuned(await openPolicy(path as string, values), values.with);
    if (opened.kind === "policy" && (name ?? decision) !== undefined)
      throw new UsageError("--name and --decision are not for a policy with clauses, whose records carry its own name");
    const policy = opened.kind === "policy" ? hunchoIn(opened, "replay") : opened.policy;
    const title = opened.kind === "policy" ? opened.policy.name : recordedName(opened.policy, options);
    const adapt = opened.asRecorded && ((record: Recording) => opened.asRecorded?.(record).policy as Recordable);
    const { sources, bytes } = journalsIn(paths);
    const result = await withProgress(bytes, (onProgress) =>
      replayJournal(sources, policy, { ...options, adapt, onProgress }),
    );
    if (opened.kind === "policy")
      result.neverFired = [...new Set(opened.policy.outcomes)].filter((each) => !Object.hasOwn(result.outcomes, each));
    warnOfSkipped(result.skipped);

    const faults = breaches(result, changeLimit, unknownLimit);
    // A shard may be empty, as long as another has the policy's records.
    const isStuck = result.n === 0 && Boolean(result.notReplayable);
    const records = Object.values(result.hunchos).reduce((sum, count) => sum + count, 0);
    if (changeLimit && !options.shard && result.skipped.length > records)
      throw new UsageError("most lines of the journal are cut short; give a whole one");
    const ok = faults.length === 0 && !isStuck;
    if (values.json) printJson({ policy: title, ok, ...result });
    else print(replayLines(title, result));
    if (isStuck) throw new UsageError(`no record of "${title}" can be replayed`);
    if (!ok) printAside(faults.map((fault) => [red("failed"), `: ${fault}`]));
    else if (changeLimit) printAside([[green("passed"), `: within --max-changed ${changeLimit.text}`]]);
    return ok ? EXIT.ok : EXIT.failed;
  },
});
