import type { ClauseThresholds } from "huncho-wasm";
import type { JSX } from "preact";
import { counted } from "../app/format.js";
import { chooseClause, move } from "../app/refresh.js";
import { clauses, focus, isBroken, original, view } from "../app/state.js";
import { Spread } from "../charts/Spread.js";
import { colourOf, Outcome } from "./Outcome.js";
import { Card } from "./parts.js";

/** Wide enough for the journal's values and for the thresholds. */
function rangeOf(
  clause: number,
  { enter, exit = enter }: ClauseThresholds,
): { min: number; max: number; step: number } {
  const { edges = [0, 1] } = view.value?.histograms?.[clause] ?? {};
  const { enter: was = 0, exit: wasExit = was } = original.value.outline?.clauses[clause]?.thresholds ?? {};
  const min = Math.floor(Math.min(edges[0] as number, exit, wasExit));
  const max = Math.ceil(Math.max(edges.at(-1) as number, enter, was));
  return { min, max, step: 10 ** (Math.floor(Math.log10(max - min)) - 2) };
}

/** Where a drag began, to which the other end returns when it is no longer pushed. */
let grabbed: ClauseThresholds | undefined;

function Slider({ clause, end }: { clause: number; end: "enter" | "exit" }): JSX.Element | null {
  const { outcome, thresholds } = clauses.value[clause] ?? {};
  if (!thresholds) return null;
  const { enter, exit } = thresholds;
  const value = thresholds[end] ?? enter;
  const { min, max, step } = rangeOf(clause, thresholds);
  const loaded = original.value.outline?.clauses[clause];
  const was = loaded?.outcome === outcome ? (loaded?.thresholds?.[end] ?? loaded?.thresholds?.enter) : undefined;
  const place = (at: number): number => (at - min) / (max - min);

  // Each pushes the other along, since a clause cannot hold above where it enters.
  function set({ currentTarget: { valueAsNumber: to } }: { currentTarget: HTMLInputElement }): void {
    if (!Number.isFinite(to)) return;
    const from = grabbed ?? { enter, exit };
    if (end === "exit") move(clause, { enter: Math.max(from.enter, to), exit: to });
    else move(clause, from.exit === undefined ? { enter: to } : { enter: to, exit: Math.min(from.exit, to) });
  }

  const grab = (held?: ClauseThresholds) => (): void => {
    grabbed = held;
  };

  const shared = { value, disabled: isBroken.value, onFocus: () => chooseClause(clause) };
  return (
    <div class="slider">
      <span aria-hidden="true">{end}</span>
      <div class="track" style={{ "--at": place(value), "--was": place(was ?? value) }}>
        {was !== undefined && was !== value && <i title={`The file had ${was}`} />}
        <input
          type="range"
          aria-label={`${outcome} ${end}`}
          min={min}
          max={max}
          step={step}
          {...shared}
          onInput={set}
          onPointerDown={grab(thresholds)}
          onPointerUp={grab()}
          onPointerCancel={grab()}
        />
      </div>
      <input type="number" aria-label={`${outcome} ${end}, exactly`} step="any" {...shared} onChange={set} />
    </div>
  );
}

export function Sliders(): JSX.Element | null {
  const { outline } = view.value ?? {};
  if (!outline) return null;
  return (
    <Card title="Thresholds" note="Drag one to replay the journal" class="thresholds">
      <ol>
        {clauses.value.map(({ outcome, thresholds, text }, clause) => (
          <li
            key={clause}
            class={clause === focus.value ? "focused" : undefined}
            style={{ "--colour": colourOf(outcome) }}
          >
            <button
              type="button"
              class="clause"
              disabled={!thresholds}
              aria-pressed={thresholds && clause === focus.value}
              onClick={() => chooseClause(clause)}
            >
              <Outcome name={outcome} />
              <code>{text?.read}</code>
            </button>
            <Slider clause={clause} end="enter" />
            <Slider clause={clause} end="exit" />
          </li>
        ))}
        {outline.fallback !== undefined && (
          <li>
            <p class="clause">
              <Outcome name={outline.fallback} />
              <code>else</code>
            </p>
          </li>
        )}
      </ol>
    </Card>
  );
}

export function SpreadCard(): JSX.Element | null {
  const [clause, histogram] = [clauses.value[focus.value], view.value?.histograms?.[focus.value]];
  if (!clause?.thresholds || !histogram) return null;
  const selector = clause.text?.read ?? "";
  const unreadable =
    histogram.unreadable > 0 ? ` It gives no number for ${counted(histogram.unreadable, "record")}.` : "";
  return (
    <Card
      title={`Where ${selector} falls`}
      note={`In the shaded band, a key keeps “${clause.outcome}” but does not enter it.${unreadable}`}
      class="wide spread"
    >
      <Spread
        selector={selector}
        histogram={histogram}
        thresholds={clause.thresholds}
        colour={colourOf(clause.outcome)}
      />
    </Card>
  );
}
