// The transition matrix, and the outcomes before and after.
import type { ReplaySummary } from "huncho-wasm";
import type { JSX } from "preact";
import { count, counted, own, signed } from "../app/format.js";
import { outcomes } from "../app/state.js";
import { colourOf, Flow, Outcome } from "./Outcome.js";
import { Card, Empty, Head, Scroller } from "./parts.js";

const MOST_ROWS = 8;
const LONGEST_HEADING = 24;

interface Props {
  readonly summary: ReplaySummary;
}

function Matrix({ summary: { transitions, changed } }: Props): JSX.Element {
  const cell = (from: string, to: string): JSX.Element => {
    const n = own(own(transitions, from), to) ?? 0;
    const isMove = from !== to && n > 0;
    return (
      <td
        key={to}
        class={isMove ? "moved" : n > 0 ? "stayed" : "none"}
        style={isMove ? { "--share": n / changed } : undefined}
      >
        {count(n)}
      </td>
    );
  };
  return (
    <table class="matrix">
      <Head blanks={1} headings={outcomes.value} />
      <tbody>
        {outcomes.value.map((from) => (
          <tr key={from}>
            <th scope="row">
              <Outcome name={from} />
            </th>
            {outcomes.value.map((to) => cell(from, to))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Stands in for a matrix that would be too large to read. */
function Moves({ summary: { transitions } }: Props): JSX.Element {
  const moves = Object.entries(transitions)
    .flatMap(([from, row]) => Object.entries(row).map(([to, n]) => ({ from, to, n })))
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => b.n - a.n);
  if (moves.length === 0) return <Empty>Every outcome stays as it was recorded.</Empty>;
  return (
    <ul class="moves">
      {moves.slice(0, MOST_ROWS).map(({ from, to, n }, at) => (
        <li key={at}>
          <Flow from={from} to={to} />
          <b>{count(n)}</b>
        </li>
      ))}
      {moves.length > MOST_ROWS && <li class="muted">and {counted(moves.length - MOST_ROWS, "rarer one")}</li>}
    </ul>
  );
}

function Totals({ summary }: Props): JSX.Element {
  const rows = outcomes.value.map((name) => ({
    name,
    before: Object.values(own(summary.transitions, name) ?? {}).reduce((a, b) => a + b, 0),
    after: own(summary.outcomes, name) ?? 0,
  }));
  if (rows.length > MOST_ROWS) rows.sort((a, b) => b.before + b.after - a.before - a.after);
  const shown = rows.slice(0, MOST_ROWS);
  const most = Math.max(1, ...shown.flatMap(({ before, after }) => [before, after]));
  return (
    <>
      <table class={shown.some(({ name }) => name.length > LONGEST_HEADING) ? "totals wordy" : "totals"}>
        <Head blanks={2} headings={["Before", "After", "Change"]} />
        <tbody>
          {shown.map(({ name, before, after }) => (
            <tr key={name}>
              <th scope="row">
                <Outcome name={name} />
              </th>
              <td class="bars">
                <i style={{ width: `${(100 * before) / most}%` }} />
                <i style={{ width: `${(100 * after) / most}%`, background: colourOf(name) }} />
              </td>
              <td class="muted">{count(before)}</td>
              <td>{count(after)}</td>
              <td class={before === after ? "muted" : "delta"}>{signed(after - before)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && <p class="note">and {counted(rows.length - MOST_ROWS, "rarer outcome")}</p>}
    </>
  );
}

export function Counts({ summary }: Props): JSX.Element {
  const fits = outcomes.value.length <= MOST_ROWS && outcomes.value.every(({ length }) => length <= LONGEST_HEADING);
  return (
    <>
      <Card title="Transitions" note={fits ? "Rows as recorded, columns as replayed" : "From recorded to replayed"}>
        <Scroller label="Transition counts">
          {fits ? <Matrix summary={summary} /> : <Moves summary={summary} />}
        </Scroller>
      </Card>
      <Card title="Outcomes" note="Grey as recorded, colour as replayed">
        <Scroller label="Outcome counts">
          <Totals summary={summary} />
        </Scroller>
      </Card>
    </>
  );
}
