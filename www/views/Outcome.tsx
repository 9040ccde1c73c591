import type { JSX } from "preact";
import { outcomes } from "../app/state.js";

const SERIES = 7;

export const REGIME_COLOURS: Readonly<Record<string, string>> = {
  NOMINAL: "var(--calm)",
  DEGRADED: "var(--series-4)",
  RECOVERY: "var(--series-1)",
  CRITICAL: "var(--series-0)",
};

/** The outcome of a net or a supervisor starts with its regime, and takes that colour. */
export function colourOf(outcome: string): string {
  const regime = /^(NOMINAL|DEGRADED|RECOVERY|CRITICAL)\b/.exec(outcome)?.[1];
  if (regime) return REGIME_COLOURS[regime] as string;
  const at = outcomes.value.indexOf(outcome);
  return at >= 0 && at < SERIES ? `var(--series-${at})` : "var(--muted)";
}

/** Colour never stands alone: the name is always beside it. */
export function Outcome({ name }: { name: string }): JSX.Element {
  return (
    <span class="outcome" title={name}>
      <i style={{ background: colourOf(name) }} />
      <span>{name}</span>
    </span>
  );
}

export function Flow({ from, to }: { from: string; to: string }): JSX.Element {
  return (
    <span class="flow">
      <Outcome name={from} />
      <span>
        <svg viewBox="0 0 14 10" width="14" height="10" role="img" aria-label="becomes">
          <path d="M1 5h11M8 1l4 4-4 4" fill="none" stroke="currentColor" stroke-width="1.4" />
        </svg>
        <Outcome name={to} />
      </span>
    </span>
  );
}
