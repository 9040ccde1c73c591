import type { JSX } from "preact";
import { openExample } from "../app/open.js";
import * as state from "../app/state.js";
import { Changes } from "./Changes.js";
import { Counts } from "./Counts.js";
import { Decision } from "./Decision.js";
import { DropZone, OpenButton } from "./Files.js";
import { Headline } from "./Headline.js";
import { Masthead } from "./Masthead.js";
import { Notices, Status } from "./Notices.js";
import { PolicyCard } from "./PolicyCard.js";
import { RunChart, RunStep } from "./Run.js";
import { Scores } from "./Scores.js";
import { Sliders, SpreadCard } from "./Sliders.js";
import { Findings, TableCard } from "./Table.js";

const EXAMPLES: readonly (readonly [state.ExampleName, string])[] = [
  ["clauses", "Clauses"],
  ["table", "Table"],
  ["rules", "Rules"],
  ["million", "Simulate 1M"],
];

function Examples(): JSX.Element {
  return (
    <fieldset class="examples">
      <legend>Examples</legend>
      <div class="segments">
        {EXAMPLES.map(([name, title]) => (
          <button
            key={name}
            type="button"
            aria-pressed={state.example.value === name}
            onClick={() => openExample(name)}
          >
            {title}
          </button>
        ))}
      </div>
    </fieldset>
  );
}

function Results(): JSX.Element {
  const { kind, replayed, table } = state.view.value ?? {};
  const isRun = kind !== undefined && kind !== "policy" && !table;
  return (
    <div class={state.isBroken.value ? "results stale" : "results"}>
      {kind === "policy" && <SpreadCard />}
      {table && <TableCard model={table} />}

      {isRun && replayed && <RunChart />}
      {replayed && kind === "policy" && <Counts summary={replayed.summary} />}
      {replayed && <Changes replayed={replayed} wide={table !== undefined && !table.report} />}
      {table?.report && <Findings report={table.report} defaulted={table.defaulted} wide={!replayed} />}
      {replayed && kind === "policy" && <Decision />}
      {replayed && isRun && <RunStep />}
      {replayed && kind !== "policy" && <Counts summary={replayed.summary} />}
      {replayed && kind === "policy" && <Scores />}
    </div>
  );
}

function Main({ children }: { children: JSX.Element[] }): JSX.Element {
  const isBusy = state.isReplaying.value || state.isScoring.value || state.progress.value !== undefined;
  return (
    <main class="workspace" aria-busy={isBusy}>
      {children}
    </main>
  );
}

export function App(): JSX.Element {
  return (
    <>
      <Masthead page="playground">
        <Examples />
        <OpenButton />
      </Masthead>
      <Main>
        <Headline />
        <Notices />
        <div class="controls">
          <Sliders />
          <PolicyCard />
        </div>
        <Results />
        <Status />
        <DropZone />
      </Main>
      <footer>
        Your files never leave this browser. The examples' messages, claims and metrics are invented, and their labels
        are model-labelled. <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
