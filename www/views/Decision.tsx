// One key's timeline, and why one of its decisions goes as it does.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { decimal, when } from "../app/format.js";
import { chooseRecord } from "../app/refresh.js";
import { clauses, detail, focus } from "../app/state.js";
import { Timeline } from "../charts/Timeline.js";
import type { ClauseDetail } from "../engine/types.js";
import { Outcome } from "./Outcome.js";
import { Card, Head, Scroller } from "./parts.js";

const shown = (value: number | boolean | undefined): string =>
  typeof value === "number" ? decimal(value) : String(value ?? "–");

function History({ detail: { rows, index }, clause }: { detail: ClauseDetail; clause: number }): JSX.Element {
  const chosen = useRef<HTMLTableRowElement>(null);
  useLayoutEffect(() => {
    const [row, scroller] = [chosen.current, chosen.current?.closest(".scroller")];
    if (row && scroller) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
  }, [index]);
  return (
    <Scroller label="The key's decisions">
      <table class="history">
        <Head headings={["Time (UTC)", "Value", "Recorded", "Replayed", "Via"]} />
        <tbody>
          {rows.map((row) => (
            <tr key={row.index} ref={row.index === index ? chosen : undefined} aria-current={row.index === index}>
              <td>
                <button type="button" class="link" onClick={() => chooseRecord(row.index)}>
                  {when(row.t) || `record ${row.index + 1}`}
                </button>
              </td>
              <td>{shown(row.explanation.clauses[Math.max(clause, 0)]?.value)}</td>
              <td>
                <Outcome name={row.recorded} />
              </td>
              <td class={row.changed ? "delta" : undefined}>
                <Outcome name={row.replayed} />
              </td>
              <td>{row.via}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Decision(): JSX.Element | null {
  const found = detail.value;
  const row = found?.kind === "clauses" && found.rows.find(({ index }) => index === found.index);
  if (!row) return null;
  const { thresholds, text } = clauses.value[focus.value] ?? {};
  return (
    <Card title={`Timeline of ${row.key}`} note={text && <code>{text.read}</code>} class="decision">
      {thresholds && <Timeline detail={found} clause={focus.value} thresholds={thresholds} />}
      <History detail={found} clause={focus.value} />
      <h3>
        Why “{row.replayed}”?{" "}
        <span class="muted">
          {row.previous === undefined
            ? "There was no previous outcome."
            : `The previous outcome was “${row.previous}”.`}
        </span>
      </h3>
      {row.about && <blockquote>{row.about}</blockquote>}
      <ol class="reasons">
        {row.explanation.clauses.map(({ outcome, status, why }, at) => (
          <li key={at}>
            <span class={status === "entered" || status === "held" ? "tag good" : "tag"}>
              {status.replace("-", " ")}
            </span>
            <p>
              <b>{outcome}</b> <span class="muted">{why}</span>
            </p>
          </li>
        ))}
        {row.via === "else" && (
          <li>
            <span class="tag good">else</span>
            <p>
              <b>{row.replayed}</b> <span class="muted">no clause is active</span>
            </p>
          </li>
        )}
      </ol>
    </Card>
  );
}
