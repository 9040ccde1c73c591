import { type Markish, type RenderFunction, rect, ruleX, ruleY } from "@observablehq/plot";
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

/** The hysteresis band along one axis: a solid line where a clause enters, and a dashed one where it lets go. */
export function band(axis: "x" | "y", { enter, exit = enter }: ClauseThresholds): Markish[] {
  const [rule, stroke] = [axis === "x" ? ruleX : ruleY, "var(--text)"];
  return [
    rect([0], { [`${axis}1`]: exit, [`${axis}2`]: enter, fill: "var(--band)", pointerEvents: "none" }),
    rule([exit], { stroke, strokeDasharray: "3 3" }),
    rule([enter], { stroke, strokeWidth: 1.5 }),
  ];
}
