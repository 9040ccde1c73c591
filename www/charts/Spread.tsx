import { gridY, rectY, ruleY } from "@observablehq/plot";
import type { ClauseThresholds, Histogram } from "huncho-wasm";
import type { JSX } from "preact";
import { count, decimal } from "../app/format.js";
import { Chart } from "./Chart.js";

interface Props {
  readonly selector: string;
  readonly histogram: Histogram;
  readonly thresholds: ClauseThresholds;
  readonly colour: string;
}

const [TOP, RIGHT, BOTTOM, LEFT] = [22, 12, 24, 38];

/** A selector's histogram. The hysteresis band is laid over it, so that a slider does not redraw the chart. */
export function Spread({ selector, histogram: { edges, counts }, thresholds, colour }: Props): JSX.Element {
  const { enter, exit = enter } = thresholds;
  const [low, high] = [Math.min(edges[0] as number, exit), Math.max(edges.at(-1) as number, enter)];
  const bins = counts.map((n, at) => ({ n, from: edges[at] as number, to: edges[at + 1] as number }));
  const share = (length: number): string => `${(100 * length) / (high - low)}%`;
  return (
    <div class="banded">
      <Chart
        label={`Histogram of ${selector}`}
        height={196}
        inputs={[`${counts}`, low, high, colour]}
        options={(width) => ({
          marginTop: TOP,
          marginRight: RIGHT,
          marginBottom: BOTTOM,
          marginLeft: LEFT,
          x: { domain: [low, high], label: null, ticks: width > 500 ? 10 : 5 },
          y: { label: null, ticks: 4, tickSize: 0, tickFormat: (n: number) => (n < 1000 ? `${n}` : `${n / 1000}k`) },
          marks: [
            gridY({ ticks: 4 }),
            rectY(bins, {
              x1: "from",
              x2: "to",
              y: "n",
              insetLeft: 1,
              fill: colour,
              title: ({ n, from, to }) => `${decimal(from)} to ${decimal(to)}: ${count(n)}`,
            }),
            ruleY([0], { stroke: "var(--line-strong)" }),
          ],
        })}
      />
      <div class="band" style={{ inset: `${TOP}px ${RIGHT}px ${BOTTOM}px ${LEFT}px` }}>
        <i style={{ width: share(exit - low) }} />
        <i style={{ width: share(enter - exit) }} />
        <p>
          <span style={{ flexBasis: share(exit - low) }} />
          <b style={{ minWidth: share(enter - exit) }}>
            <span>exit {exit}</span> <span>enter {enter}</span>
          </b>
        </p>
      </div>
    </div>
  );
}
