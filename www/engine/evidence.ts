// Scores one clause against the labels.
import { type Calibration, calibrate, type Frame, type Histogram, type Label, sweep } from "huncho-wasm";
import { type Huncho, histograms } from "./clauses.js";
import { orMessage } from "./faults.js";
import type { Contents } from "./files.js";
import { once } from "./once.js";
import type { Evidence } from "./types.js";

const GRID_STEPS = 20;

/** Each probability that the questions give, as a selector spells it. */
function probabilities({ questions = {} }: Huncho): { selector: string; question: string; label?: string }[] {
  return Object.entries(questions).flatMap(([question, asked]) => {
    if (asked.type === "noul") return [{ selector: `${question}.p`, question }];
    const labels = asked.type === "choice" ? Object.keys(asked.criteria) : [];
    return labels.map((label) => ({ selector: `${question}.p(${JSON.stringify(label)})`, question, label }));
  });
}

/** Labels may name outcomes where `calibrate` wants answers, so they are put in the terms of the question. */
function calibration(
  frame: Frame,
  huncho: Huncho,
  labels: readonly Label[],
  clause: number,
): Calibration & { selector: string } {
  const { outcome, text } = huncho.policy.outline.clauses[clause] ?? {};
  const scored = probabilities(huncho).find(({ selector }) => selector === text?.read.trim().replaceAll("'", '"'));
  if (!scored) throw new Error(`A reliability diagram needs a plain probability, which ${text?.read} is not.`);
  const { selector, question, label } = scored;
  const asked = labels.map((each) => {
    if (typeof each.truth !== "boolean" && typeof each.truth !== "string") return each;
    const due = each.truth === true || each.truth === outcome || each.truth === label;
    return { ...each, truth: label === undefined ? due : due ? label : `not ${label}` };
  });
  return { ...calibrate(frame, { question, label, outcome: asked }), selector };
}

/** Between whole numbers, unless the values keep to the first quarter, as a rare event's probability does. */
function gridOver({ edges = [0, 1], counts = [] }: Partial<Histogram> = {}): number[] {
  const [low, whole] = [Math.floor(edges[0] as number), Math.ceil(edges.at(-1) as number)];
  const reached = edges[counts.findLastIndex(Boolean) + 1] as number;
  const high = low === 0 && reached > 0 && reached <= whole / 4 ? reached : whole;
  return Array.from({ length: GRID_STEPS + 1 }, (_, at) => Number((low + ((high - low) * at) / GRID_STEPS).toFixed(5)));
}

export function evidence(contents: Contents, huncho: Huncho, clause: number): Evidence | undefined {
  const [frame, labels] = [contents.journal?.frame, contents.labels?.list];
  if (!frame || !labels) return undefined;
  const grid = gridOver(histograms(frame, huncho)[clause]);
  const { outcome = "", text } = huncho.policy.outline.clauses[clause] ?? {};
  return {
    clause,
    grid,
    sweep: orMessage(() => sweep(frame, huncho, { outcome, enter: grid, exit: grid, labels })),
    calibration: once(contents, [huncho.questions, outcome, text], () =>
      orMessage(() => calibration(frame, huncho, labels, clause)),
    ),
  };
}
