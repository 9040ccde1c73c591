import { gridY, rect, rectY, ruleY, text } from "@observablehq/plot";
import type { ClauseThresholds, Histogram } from "huncho-wasm";
import type { JSX } from "preact";
import { count, decimal } from "../app/format.js";
import { Chart } from "./Chart.js";
import { band } from "./marks.js";

interface Props {
  readonly selector: string;
  readonly histogram: Histogram;
  readonly thresholds: ClauseThresholds;
  readonly colour: string;
}

/** A selector's histogram, with the hysteresis band on it. */
export function Spread({ selector, histogram: { edges, counts }, thresholds, colour }: Props): JSX.Element {
  const { enter, exit = enter } = thresholds;
  const [low, high] = [Math.min(edges[0] as number, exit), Math.max(edges.at(-1) as number, enter)];
  const bins = counts.map((n, at) => ({ n, from: edges[at] as number, to: edges[at + 1] as number }));
  const wash = (x1: number, x2: number, fillOpacity: number) =>
    rect([0], { x1, x2, fill: "var(--surface)", fillOpacity, pointerEvents: "none" });
  const flag = { frameAnchor: "top", dy: -16, fill: "var(--text)", fontWeight: 600 } as const;
  const middle = Math.min(Math.max((enter + exit) / 2, low + (high - low) * 0.24), high - (high - low) * 0.24);
  return (
    <Chart
      label={`Histogram of ${selector}. The clause enters at ${enter} and holds down to ${exit}.`}
      height={196}
      inputs={[`${counts}`, low, high, enter, exit, colour]}
      options={(width) => {
        const isCramped = ((enter - exit) / (high - low)) * width < 130;
        return {
          marginTop: 22,
          marginBottom: 24,
          marginLeft: 38,
          marginRight: 12,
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
            wash(low, exit, 0.68),
            wash(exit, enter, 0.35),
            ruleY([0], { stroke: "var(--line-strong)" }),
            band("x", thresholds),
            isCramped
              ? text([middle], { ...flag, x: (x) => x, text: () => `exit ${exit} · enter ${enter}` })
              : [
                  text([exit], { ...flag, x: exit, textAnchor: "start", text: () => `exit ${exit}` }),
                  text([enter], { ...flag, x: enter, textAnchor: "end", text: () => `enter ${enter}` }),
                ],
          ],
        };
      }}
    />
  );
}
