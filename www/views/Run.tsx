// Rules, a net or a supervisor over time.
import type { JSX } from "preact";
import { when } from "../app/format.js";
import { chooseRecord } from "../app/refresh.js";
import { detail, view } from "../app/state.js";
import { Metric, Regimes } from "../charts/Regimes.js";
import { REGIME_COLOURS } from "./Outcome.js";
import { Card, NeverFired } from "./parts.js";

const MOST_METRICS = 4;
const MOST_REASONS = 40;

export function RunChart(): JSX.Element | null {
  const run = detail.value;
  if (run?.kind !== "run" || !run.steps[0]) return null;
  return (
    <Card title={`Regimes and firings of ${run.steps[0].key}`} note="Click a step to explain it" class="wide spread">
      {Object.keys(run.steps[0].metrics)
        .slice(0, MOST_METRICS)
        .map((name) => (
          <Metric key={name} detail={run} name={name} />
        ))}
      <Regimes detail={run} />
      <p class="legend">
        {Object.entries(REGIME_COLOURS).map(([regime, background]) => (
          <span key={regime} class="outcome">
            <i style={{ background }} />
            {regime}
          </span>
        ))}
      </p>
      <NeverFired names={view.value?.replayed?.summary.neverFired} />
    </Card>
  );
}

export function RunStep(): JSX.Element | null {
  const run = detail.value;
  if (run?.kind !== "run") return null;
  const at = run.steps.findIndex(({ index }) => index === run.index);
  const step = run.steps[at];
  if (!step) return null;
  const go = (by: number) => () => chooseRecord((run.steps[at + by] ?? step).index);
  const tools = (
    <>
      <button type="button" class="icon" aria-label="Earlier step" onClick={go(-1)}>
        ‹
      </button>
      <button type="button" class="icon" aria-label="Later step" onClick={go(1)}>
        ›
      </button>
    </>
  );
  return (
    <Card title={`Why ${step.regime}`} note={when(step.t)} tools={tools} class="decision">
      <blockquote>{step.about}</blockquote>
      {run.message && <p>{run.message}</p>}
      <ol class="reasons">
        {run.reasons.slice(0, MOST_REASONS).map(({ name, fires, message }, place) => (
          <li key={place}>
            <span class={fires ? "tag good" : "tag"}>{fires ? "fires" : "idle"}</span>
            <p>
              <b>{name}</b> <span class="muted">{message}</span>
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
