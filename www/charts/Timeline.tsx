import { dot, line, rect } from "@observablehq/plot";
import type { ClauseThresholds } from "huncho-wasm";
import type { JSX } from "preact";
import { chooseRecord } from "../app/refresh.js";
import type { ClauseDetail } from "../engine/types.js";
import { colourOf } from "../views/Outcome.js";
import { Chart } from "./Chart.js";
import { band, clickable } from "./marks.js";

interface Props {
  readonly detail: ClauseDetail;
  readonly clause: number;
  readonly thresholds: ClauseThresholds;
}

/** One clause's value at each of a key's decisions, against its band. */
export function Timeline({ detail, clause, thresholds }: Props): JSX.Element {
  const points = detail.rows
    .map((row, x) => ({ ...row, x, y: row.explanation.clauses[clause]?.value as number }))
    .filter(({ y }) => Number.isFinite(y));
  const heights = [0, 1, thresholds.enter, thresholds.exit ?? 0, ...points.map(({ y }) => y)];
  const at = { x: "x", y: "y" };
  return (
    <Chart
      label="The clause's value at each of this key's decisions. The table below has the numbers."
      height={128}
      inputs={[detail, clause]}
      options={() => ({
        marginTop: 12,
        marginBottom: 12,
        marginLeft: 30,
        marginRight: 4,
        x: { domain: [-0.5, detail.rows.length - 0.5], axis: null },
        y: { domain: [Math.min(...heights), Math.max(...heights)], label: null, ticks: 3, tickSize: 0, grid: true },
        marks: [
          band(thresholds),
          line(points, { ...at, stroke: "var(--muted)", strokeWidth: 1.25 }),
          dot(
            points.filter(({ index }) => index === detail.index),
            { ...at, r: 9, stroke: "var(--text)" },
          ),
          dot(points, { ...at, r: 5, fill: ({ replayed }) => colourOf(replayed), stroke: "var(--surface)" }),
          rect(points, {
            x1: ({ x }) => x - 0.5,
            x2: ({ x }) => x + 0.5,
            fill: "transparent",
            render: clickable(points, ({ index }) => chooseRecord(index)),
          }),
        ],
        color: { type: "identity" },
      })}
    />
  );
}
