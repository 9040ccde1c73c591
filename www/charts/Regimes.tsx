import { barX, dot, line, rect, ruleX, ruleY } from "@observablehq/plot";
import type { JSX } from "preact";
import { when } from "../app/format.js";
import { chooseRecord } from "../app/refresh.js";
import type { RunDetail, Step } from "../engine/types.js";
import { REGIME_COLOURS } from "../views/Outcome.js";
import { Chart } from "./Chart.js";
import { clickable } from "./marks.js";

const MOST_LANES = 24;
const [RECORDED, REPLAYED] = ["recorded regime", "replayed regime"];

/** The sides and the cursor that the stacked charts share. */
function shared({ steps, index }: RunDetail, width: number) {
  const hits = rect(steps, {
    x1: (_, at) => at - 0.5,
    x2: (_, at) => at + 0.5,
    fill: "transparent",
    title: ({ t, replayed }: Step) => `${when(t)}\n${replayed}`,
    render: clickable(steps, (step) => chooseRecord(step.index)),
  });
  const cursor = ruleX([steps.findIndex((step) => step.index === index)], { stroke: "var(--text)" });
  return {
    sides: { marginLeft: 108, marginRight: width > 500 ? 24 : 6 },
    domain: [-0.5, steps.length - 0.5],
    top: [cursor, hits],
  };
}

export function Metric({ detail, name }: { detail: RunDetail; name: string }): JSX.Element {
  return (
    <Chart
      label={`${name} at each step`}
      height={84}
      inputs={[detail, name]}
      options={(width) => {
        const { sides, domain, top } = shared(detail, width);
        return {
          ...sides,
          marginTop: 22,
          marginBottom: 6,
          x: { domain, axis: null },
          y: { label: name, labelArrow: "none", ticks: 2, tickSize: 0, grid: true, zero: true, nice: true },
          marks: [
            line(detail.steps, { x: (_, at) => at, y: ({ metrics }) => metrics[name], stroke: "var(--accent)" }),
            top,
          ],
        };
      }}
    />
  );
}

/** The regime as recorded and as replayed, and below them a lane of firings for each transition and rule. */
export function Regimes({ detail }: { detail: RunDetail }): JSX.Element {
  const { steps } = detail;
  const firings = steps.flatMap(({ fired }, x) => fired.map((y) => ({ x, y })));
  const busy = detail.names.filter((name) => detail.names.length <= MOST_LANES || firings.some(({ y }) => y === name));
  const lanes = busy.slice(0, MOST_LANES);
  const strip = (y: string, regimeOf: (step: Step) => string) =>
    barX(steps, {
      x1: (_, at) => at - 0.5,
      x2: (_, at) => at + 0.5,
      y: () => y,
      fill: (step) => REGIME_COLOURS[regimeOf(step)],
      shapeRendering: "crispEdges",
    });
  return (
    <Chart
      label={`The regime at each of ${steps.length} steps, as recorded and as replayed, and ${firings.length} firings.`}
      height={36 + 24 * (lanes.length + 2)}
      inputs={[detail]}
      options={(width) => {
        const { sides, domain, top } = shared(detail, width);
        return {
          ...sides,
          marginTop: 8,
          marginBottom: 26,
          x: {
            domain,
            label: null,
            ticks: Math.max(width / 190, 1),
            tickFormat: (at: number) => when(steps[at]?.t ?? ""),
          },
          y: { type: "band", domain: [RECORDED, REPLAYED, ...lanes], label: null, tickSize: 0, padding: 0.2 },
          color: { type: "identity" },
          marks: [
            ruleY(lanes, { stroke: "var(--line)" }),
            strip(RECORDED, ({ recordedRegime }) => recordedRegime),
            strip(REPLAYED, ({ regime }) => regime),
            dot(firings, { x: "x", y: "y", r: 3.5, fill: "var(--text)", stroke: "var(--surface)", strokeWidth: 1 }),
            top,
          ],
        };
      }}
    />
  );
}
