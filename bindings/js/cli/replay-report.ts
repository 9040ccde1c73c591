import type { Obstacle, RecordingSummary, ReplaySummary } from "../generated/huncho.js";
import type { Streamed } from "../record/stream.js";
import { bold, columns, counted, dim, grouped, type Line, section, yellow } from "./output.js";

export type Replayed = ReplaySummary & Partial<RecordingSummary> & Streamed;

const MATRIX_COLUMNS = 100;
const MOST_LISTED = 20;

type Transition = [from: string, to: string, count: number];

function matrix(all: readonly Transition[], names: readonly string[]): Line[] {
  const sum = (picks: (transition: Transition) => boolean): number =>
    all.filter(picks).reduce((total, [, , count]) => total + count, 0);
  const row = (from: string) => [
    from,
    ...names.map((to) => {
      const count = sum((each) => each[0] === from && each[1] === to);
      return count === 0 ? dim("-") : from === to ? grouped(count) : yellow(grouped(count));
    }),
    grouped(sum((each) => each[0] === from)),
  ];
  const totals = ["total", ...names.map((to) => grouped(sum((each) => each[1] === to))), grouped(sum(() => true))];
  return columns(
    [["recorded \\ replayed", ...names, "total"].map(dim), ...names.map(row), totals],
    (column) => column > 0,
  );
}

/** For outcomes that are too long or too many for a matrix. */
function list(all: readonly Transition[]): Line[] {
  const isSame = ([from, to]: Transition): number => +(from === to);
  const sorted = all.toSorted((a, b) => isSame(a) - isSame(b) || b[2] - a[2]);
  const rows = sorted
    .slice(0, MOST_LISTED)
    .map(([from, to, count]) => [
      grouped(count),
      from === to ? dim(`${from} (unchanged)`) : yellow(`${from} -> ${to}`),
    ]);
  const more = sorted.length - rows.length;
  return [
    ...columns(rows, (column) => column === 0),
    ...(more > 0 ? [dim(`  and ${grouped(more)} more, in --json`)] : []),
  ];
}

function transitionLines(transitions: ReplaySummary["transitions"]): Line[] {
  const all = Object.entries(transitions).flatMap(([from, row]) =>
    Object.entries(row).map(([to, count]): Transition => [from, to, count]),
  );
  const names = [...new Set([...all.map(([from]) => from), ...all.map(([, to]) => to)])];
  const width = names.reduce((sum, name) => sum + Math.max(name.length, 7) + 2, 30);
  return all.length > 0 && width <= MATRIX_COLUMNS ? matrix(all, names) : list(all);
}

const obstacleLines = (obstacles: readonly Obstacle[] = []): Line[] =>
  columns(
    obstacles.map(({ reason, count }) => [grouped(count), reason]),
    (column) => column === 0,
  );

const nameLines = (names: readonly string[] = []): Line[] => (names.length > 0 ? [`  ${names.join(", ")}`] : []);

export function replayLines(title: string, result: Replayed): Line[] {
  const { n, changed, flaps, questionsChanged, notReplayable, changes } = result;
  const percent = (100 * changed) / n;
  const share = changed === 0 ? "" : ` (${percent < 0.1 ? "under 0.1" : percent.toFixed(1)}%)`;
  const unknown = notReplayable ? `, ${grouped(notReplayable)} not replayable` : "";
  const stale = `${counted(questionsChanged, "record")} answered other questions than this version asks`;
  const changeRows = changes.map(({ file, line, record, outcome }) => [
    dim(`${file}:${line}`),
    String(record.key),
    `${record.outcome} -> ${outcome}`,
  ]);
  return [
    [bold(title), `: ${grouped(n)} replayed, ${grouped(changed)} changed${share}${unknown}`],
    `Flaps: ${grouped(flaps.recorded)} recorded, ${grouped(flaps.replayed)} replayed`,
    ...(questionsChanged > 0 ? [yellow(stale)] : []),
    ...section("Transitions", transitionLines(result.transitions)),
    ...section(changes.length < changed ? `First ${changes.length} changed` : "Changed", columns(changeRows)),
    ...section("Would now throw", obstacleLines(result.failedReasons)),
    ...section("Not replayable", obstacleLines(result.notReplayableReasons)),
    ...section("Never fired", n > 0 ? nameLines(result.neverFired) : []),
    ...section("Read, but in no record", n > 0 || notReplayable ? nameLines(result.neverAppeared) : []),
  ];
}
