import { signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { Masthead } from "../views/Masthead.js";
import { Card } from "../views/parts.js";
import type { Report } from "./worker.js";

const report = signal<Report>();
const hasCrashed = signal(false);

const worker = new Worker(new URL("parity-worker.js", import.meta.url), { type: "module" });
worker.addEventListener("message", ({ data }) => {
  report.value = data;
});
worker.addEventListener("error", () => {
  hasCrashed.value = true;
});

function Suite({ kind, results }: { kind: string; results: Report["results"] }): JSX.Element {
  return (
    <Card title={kind} note={`${results.filter(({ failure }) => failure === undefined).length} of ${results.length}`}>
      <ul class="checks">
        {results.map(({ name, failure }) => (
          <li key={name}>
            <span class={failure === undefined ? "tag good" : "tag bad"}>
              {failure === undefined ? "pass" : "fail"}
            </span>
            <code>{name}</code>
            {failure !== undefined && <p>{failure}</p>}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Parity(): JSX.Element {
  const { version, total, results = [] } = report.value ?? {};
  const passed = results.filter(({ failure }) => failure === undefined).length;
  const verdict = hasCrashed.value
    ? "The package could not run"
    : total
      ? `${passed} of ${total} files pass`
      : "Running";
  return (
    <>
      <Masthead page="parity" />
      <main class="parity" aria-busy={results.length !== total && !hasCrashed.value}>
        <div class="lead">
          <h1 aria-live="polite">{verdict} in this browser</h1>
          <p class="muted">
            The files in <code>fixtures/</code> are the specification. The Rust core and the package on Node are tested
            on them, and here they run through huncho-wasm {version} on your own machine.
          </p>
        </div>
        <div class="suites">
          {[...new Set(results.map(({ kind }) => kind))].map((kind) => (
            <Suite key={kind} kind={kind} results={results.filter((result) => result.kind === kind)} />
          ))}
        </div>
      </main>
    </>
  );
}

render(<Parity />, document.body);
