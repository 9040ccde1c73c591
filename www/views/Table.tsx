// A table on live facts, and what its check found.
import type { TableReport } from "huncho-wasm";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { engine } from "../app/engine.js";
import { factsOf, factText } from "../app/facts.js";
import { counted } from "../app/format.js";
import { refresh } from "../app/refresh.js";
import { chosenDecision, detail, journal, recordedAs, view } from "../app/state.js";
import { messageOf } from "../engine/faults.js";
import type { TableModel, Trial } from "../engine/types.js";
import { Grid, RuleList } from "./Grid.js";
import { Finding } from "./PolicyCard.js";
import { Card, NeverFired } from "./parts.js";

const MOST_FINDINGS = 20;

function DecisionPicker({ decisions }: TableModel): JSX.Element {
  function choose({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    chosenDecision.value = currentTarget.value;
    recordedAs.value = undefined;
    refresh();
  }
  return (
    <select aria-label="Decision" value={view.value?.name} onChange={choose}>
      {decisions.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function TableCard({ model }: { model: TableModel }): JSX.Element {
  const record = detail.value?.kind === "table" ? detail.value : undefined;
  /** What has been typed over the chosen record's facts, by path. */
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [trial, setTrial] = useState<Trial>();
  const fields = model.facts.map((path) => [path, typed.get(`${path}`) ?? factText(record?.facts, path)] as const);

  useEffect(() => setTyped(new Map()), [record?.index, journal.value]);
  useEffect(() => {
    const failed = (error: unknown): void =>
      setTrial({ error: messageOf(error), result: undefined, taken: [], inputs: [], rules: [] });
    engine.tryFacts(factsOf(fields)).then(setTrial, failed);
  }, [model, JSON.stringify(fields)]);

  const isBlank = fields.length > 0 && fields.every(([, text]) => text === "");
  return (
    <Card
      title={view.value?.name ?? "Table"}
      note={`${model.definition ? `Hit policy ${model.definition.hitPolicy}. ` : ""}Change a fact to try it.`}
      tools={model.decisions.length > 1 && <DecisionPicker {...model} />}
      class="wide spread"
    >
      <div class="facts">
        {fields.map(([path, text]) => (
          <label key={`${path}`}>
            {path.join(".")}
            <input
              value={text}
              spellcheck={false}
              onInput={({ currentTarget }) => setTyped(new Map(typed).set(`${path}`, currentTarget.value))}
            />
          </label>
        ))}
      </div>
      <p class="trial" role="status">
        {trial?.error && !isBlank && <span class="tag bad">error</span>}
        {trial?.result && <span class="tag good">verdict</span>}
        <span>{trial?.result ?? (isBlank ? "Type facts: numbers, text, true, false or dates." : trial?.error)}</span>
        {record && typed.size === 0 && (
          <span class="muted">
            {record.row.key} was recorded as {record.row.recorded}
          </span>
        )}
      </p>
      {model.definition ? <Grid table={model.definition} trial={trial} /> : trial && <RuleList trial={trial} />}
      <NeverFired names={view.value?.replayed?.summary.neverFired} />
    </Card>
  );
}

interface FindingsProps {
  readonly report: TableReport;
  readonly defaulted: TableModel["defaulted"];
  readonly wide: boolean;
}

export function Findings({ report, defaulted, wide }: FindingsProps): JSX.Element {
  const { findings, complete, reason, assumption } = report;
  const found = findings.length > 0 ? counted(findings.length, "finding") : complete ? "No faults" : "None found";
  return (
    <Card
      title="Gaps and overlaps"
      note={complete ? found : `${found}, but the search is incomplete: ${reason}`}
      class={wide ? "wide" : ""}
    >
      <ul class="findings">
        {findings.slice(0, MOST_FINDINGS).map((finding, at) => (
          <Finding key={at} diagnostic={finding} />
        ))}
      </ul>
      {defaulted.length > 0 && <h3>No rule matches these, so the default applies</h3>}
      <ul class="regions">
        {defaulted.slice(0, MOST_FINDINGS).map((region, at) => (
          <li key={at}>
            {Object.entries(region)
              .filter(([, cell]) => cell !== "-")
              .map(([name, cell]) => (
                <span key={name}>
                  {name} <code>{cell}</code>
                </span>
              ))}
          </li>
        ))}
      </ul>
      <p class="note">{assumption}</p>
    </Card>
  );
}
