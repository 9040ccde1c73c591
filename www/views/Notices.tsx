import type { JSX } from "preact";
import { counted } from "../app/format.js";
import { propose } from "../app/open.js";
import { refresh } from "../app/refresh.js";
import * as state from "../app/state.js";
import { OpenButton } from "./Files.js";

const MOST_LISTED = 8;

/** What the counts leave out, or may get wrong. */
function caveats(): string[] {
  const summary = state.view.value?.replayed?.summary;
  const torn = state.journal.value?.tornLines ?? [];
  const listed = (names: readonly unknown[]): string =>
    names.slice(0, MOST_LISTED).join(", ") + (names.length > MOST_LISTED ? " and more" : "");
  return [
    torn.length > 0 && `Passed over ${counted(torn.length, "torn fragment")} in the journal, at line ${listed(torn)}.`,
    summary?.questionsChanged &&
      `${counted(summary.questionsChanged, "record")} answered questions worded otherwise than in this policy.`,
    ...(summary?.notReplayableReasons ?? []).map(
      ({ count, reason }) => `${counted(count, "record")} cannot be replayed: ${reason}.`,
    ),
    ...(summary?.failedReasons ?? []).map(({ count, reason }) => `${counted(count, "record")} would fail: ${reason}.`),
    summary?.neverAppeared?.length && `No record has ${listed(summary.neverAppeared)}.`,
  ].filter((caveat) => typeof caveat === "string");
}

function replayAs(name: string): void {
  state.recordedAs.value = name;
  refresh();
}

function Missing(): JSX.Element | null {
  const [view, journal] = [state.view.value, state.journal.value];
  const chosen = view?.outline ? undefined : state.recordedAs.value;
  if (chosen === undefined && (view?.replayed || view?.fault)) return null;
  if (state.progress.value || (!view && state.source.value !== "")) return null;
  const names = journal?.names.slice(0, MOST_LISTED) ?? [];
  const recorded = names.map(([name]) => `“${name}”`).join(", ");
  return (
    <div class="notice">
      <p>
        {!journal && "Open a journal, to see what this policy would have decided."}
        {chosen !== undefined && `These are the records of “${chosen}”.`}
        {journal &&
          view &&
          chosen === undefined &&
          `The journal has no records of “${view.name}”. It has those of ${recorded}.`}
        {journal && !view && `The journal has records of ${recorded}. Open the policy file to replay them against.`}
      </p>
      {view &&
        names.map(([name]) => (
          <button key={name} type="button" onClick={() => (view.outline ? propose(name) : replayAs(name))}>
            {view.outline ? "Propose a policy for" : "Replay those of"} {name}
          </button>
        ))}
      <OpenButton label={journal && !view ? "Open a policy" : "Open a journal"} />
    </div>
  );
}

export function Notices(): JSX.Element {
  const fault = state.view.value?.fault;
  return (
    <div class="notices">
      {state.isBroken.value && state.view.value && (
        <p class="notice warn">The policy has an error. These results are from its last version that loaded.</p>
      )}
      {fault && (
        <p class="notice bad" role="alert">
          The journal cannot be replayed: {fault}
        </p>
      )}
      <Missing />
      {caveats().map((caveat) => (
        <p key={caveat} class="notice warn">
          {caveat}
        </p>
      ))}
    </div>
  );
}

/** Floats over the page, so that it is seen wherever that is scrolled to. */
export function Status(): JSX.Element {
  const [progress, problem, toast] = [state.progress.value, state.problem.value, state.toast.value];
  const dismiss = (): void => {
    state.problem.value = undefined;
  };
  return (
    <div class="status">
      {problem && (
        <div class="notice bad" role="alert">
          <p>{problem}</p>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
      {progress && (
        <label class="notice">
          {progress.label} <progress value={progress.done} />
        </label>
      )}
      <div role="status">{toast && <p class="notice">{toast}</p>}</div>
    </div>
  );
}
