import { dot, rect } from "@observablehq/plot";
import type { ClauseThresholds, Sweep, SweepRow } from "huncho-wasm";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, score } from "../app/format.js";
import { Chart } from "./Chart.js";
import { clickable } from "./marks.js";

export const MEASURES = { f1: "F1", precision: "Precision", recall: "Recall", flaps: "Flaps" } as const;
export type Measure = keyof typeof MEASURES;

interface Props {
  readonly sweep: Sweep;
  readonly grid: readonly number[];
  readonly measure: Measure;
  readonly apply: (thresholds: ClauseThresholds) => void;
}

const MARGINS = { marginTop: 22, marginBottom: 36, marginLeft: 34, marginRight: 4 };

/** How far each key moves along `enter` and along `exit`. */
const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, -1]],
  ["ArrowUp", [0, 1]],
] as const) as ReadonlyMap<string, readonly [number, number]>;

const describe = ({ enter, exit, f1, flaps, precision, recall }: SweepRow): string =>
  `enter ${enter}, exit ${exit}\nprecision ${score(precision)}, recall ${score(recall)}\nF1 ${score(f1)}, ${count(flaps)} flaps`;

/** One button for all the cells, which the arrow keys move. It starts on the cell nearest to the current pair. */
function Cursor({ sweep, grid, apply }: Omit<Props, "measure">): JSX.Element | null {
  const [moved, setMoved] = useState<readonly [number, number]>();
  const nearest = (value = 0): number => {
    const gaps = grid.map((each) => Math.abs(each - value));
    return gaps.indexOf(Math.min(...gaps));
  };
  const cellAt = (column: number, row: number): SweepRow | undefined =>
    sweep.rows.find(({ enter, exit }) => enter === grid[column] && exit === grid[row]);
  const current = sweep.rows.find((row) => row.current);
  const [column, row] = moved ?? [nearest(current?.enter), nearest(current?.exit)];
  const cell = cellAt(column, row);
  if (!cell) return null;

  function steer(event: KeyboardEvent): void {
    const [across, up] = ARROWS.get(event.key) ?? [];
    if (across === undefined || up === undefined) return;
    event.preventDefault();
    // As with the sliders, each pushes the other along.
    const to =
      up === 0
        ? ([column + across, Math.min(row, column + across)] as const)
        : ([Math.max(column, row + up), row + up] as const);
    if (cellAt(...to)) setMoved(to);
  }

  const { marginTop, marginRight, marginBottom, marginLeft } = MARGINS;
  const inset = [marginTop, marginRight, marginBottom, marginLeft].map((margin) => `${margin}px`).join(" ");
  return (
    <div class="cursor" style={{ inset, "--cells": grid.length, "--column": column, "--row": row }}>
      <button
        type="button"
        aria-label="Apply this pair. The arrow keys choose another"
        aria-describedby="heat-cell"
        onKeyDown={steer}
        onBlur={() => setMoved(undefined)}
        onClick={() => apply({ enter: cell.enter, exit: cell.exit })}
      />
      <p id="heat-cell" aria-live="polite">
        {describe(cell)}
      </p>
    </div>
  );
}

/** Every pair of thresholds, coloured by how well it does. Yellow is better. */
export function HeatMap({ sweep, grid, measure, apply }: Props): JSX.Element {
  const cells = sweep.rows.filter(({ enter, exit }) => grid.includes(enter) && grid.includes(exit));
  const half = ((grid[1] as number) - (grid[0] as number)) / 2;
  const domain = [(grid[0] as number) - half, (grid.at(-1) as number) + half];
  const measured = (row: SweepRow): number => (Number.isFinite(row[measure]) ? (row[measure] as number) : 0);
  const values = cells.map(measured);
  const ends = [Math.min(...values), Math.max(...values)];
  const [worst, best] = (measure === "flaps" ? ends.toReversed().map(count) : ends.map(score)) as [string, string];
  const marker = { x: "enter", y: "exit", stroke: "#111", strokeWidth: 1.5, pointerEvents: "none" } as const;
  return (
    <div class="heat">
      <Chart
        label={`Heat map of ${MEASURES[measure]} for each pair of enter and exit, from ${worst} to ${best}.`}
        height={290}
        inputs={[sweep, measure]}
        options={() => ({
          ...MARGINS,
          x: { domain, label: "enter", ticks: 5 },
          y: { domain, label: "exit", ticks: 5 },
          color: {
            type: "pow",
            exponent: measure === "flaps" ? 1 : 3,
            scheme: "viridis",
            reverse: measure === "flaps",
          },
          marks: [
            rect(cells, {
              x1: ({ enter }) => enter - half,
              x2: ({ enter }) => enter + half,
              y1: ({ exit }) => exit - half,
              y2: ({ exit }) => exit + half,
              fill: measured,
              inset: 0.5,
              rx: 1.5,
              title: describe,
              render: clickable(cells, ({ enter, exit }) => apply({ enter, exit })),
            }),
            dot(
              sweep.rows.filter(({ current }) => current),
              { ...marker, r: 6, fill: "#fff" },
            ),
            dot(sweep.best ? [sweep.best] : [], { ...marker, r: 5, symbol: "star", fill: "#fff" }),
          ],
        })}
      />
      <Cursor sweep={sweep} grid={grid} apply={apply} />
      <p class="ramp">
        {worst} <span /> {best}
      </p>
    </div>
  );
}
