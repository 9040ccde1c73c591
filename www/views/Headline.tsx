import type { JSX } from "preact";
import { count, counted, percent, signed } from "../app/format.js";
import { journal, labels, view } from "../app/state.js";

function Sources(): JSX.Element {
  return (
    <ul class="sources">
      {journal.value && (
        <li>
          <code>{journal.value.file}</code> {counted(journal.value.length, "record")}
        </li>
      )}
      {labels.value && (
        <li>
          <code>{labels.value.file}</code> {counted(labels.value.length, "label")}
        </li>
      )}
      <li>Drop your own journal, labels or policy anywhere</li>
    </ul>
  );
}

/** The answer to the page's one question. */
export function Headline(): JSX.Element {
  const { n = 0, changed = 0, flaps } = view.value?.replayed?.summary ?? {};
  const noun = view.value?.outline || view.value?.table ? "decision" : "step";
  return (
    <>
      <div class="headline">
        <h1 aria-live="polite" aria-atomic="true">
          {flaps ? (
            <>
              <strong id="changed">{count(changed)}</strong> of {counted(n, noun)} would change
            </>
          ) : (
            "Replay a journal against a policy"
          )}
        </h1>
        {flaps && (
          <dl>
            <div>
              <dt>Changed</dt>
              <dd>{percent(changed, n)}</dd>
            </div>
            <div
              hidden={flaps.recorded + flaps.replayed === 0}
              title="How often a key's outcome differs from its preceding one"
            >
              <dt>Flaps</dt>
              <dd id="flaps">
                {count(flaps.recorded)} → {count(flaps.replayed)}{" "}
                <small>{signed(flaps.replayed - flaps.recorded)}</small>
              </dd>
            </div>
          </dl>
        )}
      </div>
      <Sources />
    </>
  );
}
