import { type Markish, type RenderFunction, rect, ruleY } from "@observablehq/plot";
import type { ClauseThresholds } from "huncho-wasm";

/** Makes each of a mark's shapes call `choose` with its datum when it is clicked. */
export const clickable =
  <T>(data: readonly T[], choose: (datum: T) => void): RenderFunction =>
  (indexes, scales, values, dimensions, context, next) => {
    const group = next?.(indexes, scales, values, dimensions, context) ?? null;
    group?.classList.add("clickable");
    for (const [at, shape] of [...(group?.children ?? [])].entries())
      shape.addEventListener("click", () => choose(data[indexes[at] as number] as T));
    return group;
  };

/** The hysteresis band: a solid line where a clause enters, and a dashed one where it lets go. */
export const band = ({ enter, exit = enter }: ClauseThresholds): Markish[] => [
  rect([0], { y1: exit, y2: enter, fill: "var(--band)" }),
  ruleY([exit], { stroke: "var(--text)", strokeDasharray: "3 3" }),
  ruleY([enter], { stroke: "var(--text)", strokeWidth: 1.5 }),
];
