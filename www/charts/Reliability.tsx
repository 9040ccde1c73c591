import { dot, line } from "@observablehq/plot";
import type { Calibration } from "huncho-wasm";
import type { JSX } from "preact";
import { counted, score } from "../app/format.js";
import { Chart } from "./Chart.js";

/** What the model said against how often it was so. A calibrated model follows the diagonal. */
export function Reliability({ calibration, colour }: { calibration: Calibration; colour: string }): JSX.Element {
  const bins = calibration.reliability;
  const at = { x: "meanP", y: "observed" };
  const pairs = bins.map(({ meanP, observed }) => `said ${score(meanP)}, was ${score(observed)}`);
  return (
    <Chart
      label={`Reliability diagram: ${pairs.join("; ")}.`}
      height={290}
      inputs={[calibration, colour]}
      options={() => ({
        marginTop: 22,
        marginBottom: 36,
        marginLeft: 34,
        marginRight: 8,
        inset: 10,
        grid: true,
        x: { domain: [0, 1], label: "the model said", ticks: 5 },
        y: { domain: [0, 1], label: "it was so", ticks: 5 },
        r: { range: [2, 11] },
        marks: [
          line([0, 1], {
            x: (end) => end,
            y: (end) => end,
            stroke: "var(--muted)",
            strokeDasharray: "3 4",
            strokeWidth: 1,
          }),
          line(bins, { ...at, stroke: colour }),
          dot(bins, {
            ...at,
            r: "n",
            fill: colour,
            stroke: "var(--surface)",
            title: ({ n }) => counted(n, "decision"),
          }),
        ],
      })}
    />
  );
}
