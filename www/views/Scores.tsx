// How the focused clause does against the labels.
import type { Sweep, SweepRow } from "huncho-wasm";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, counted, score } from "../app/format.js";
import { move } from "../app/refresh.js";
import * as state from "../app/state.js";
import { HeatMap, MEASURES, type Measure } from "../charts/HeatMap.js";
import { Reliability } from "../charts/Reliability.js";
import type { Evidence } from "../engine/types.js";
import { OpenButton } from "./Files.js";
import { colourOf } from "./Outcome.js";
import { Card, Empty, Head, Scroller } from "./parts.js";

const NO_MATCH = "No label has the id of one of these decisions.";

function Pair({ name, row }: { name: string; row: SweepRow | undefined }): JSX.Element | null {
  if (!row) return null;
  const cells = [row.enter, row.exit, score(row.f1), score(row.precision), score(row.recall), count(row.flaps)];
  return (
    <tr>
      <th scope="row">{name}</th>
      {cells.map((cell, at) => (
        <td key={at}>{cell}</td>
      ))}
    </tr>
  );
}

/** The best pair was chosen on these labels, which flatters it. */
function gainOf({ certainty }: Sweep): string {
  const gain = certainty?.gain;
  if (!gain) return "Too few keys have labels to tell a gain from noise.";
  const verdict = gain.low > 0 ? "unlikely to be noise" : "within noise";
  return `On held-out keys, tuning gains ${score(gain.heldOut)} F1 (${score(gain.low)} to ${score(gain.high)}): ${verdict}.`;
}

function SweepCard({
  evidence: { sweep, grid, clause },
  outcome,
}: {
  evidence: Evidence;
  outcome: string;
}): JSX.Element {
  const [measure, setMeasure] = useState<Measure>("f1");
  const title = `Every pair for “${outcome}”`;
  const unscored = (why: string): JSX.Element => (
    <Card title={title}>
      <Empty>{why}</Empty>
    </Card>
  );
  if (typeof sweep === "string") return unscored(sweep);
  if (!sweep.certainty?.labelled) return unscored(NO_MATCH);
  if (sweep.rows.every(({ recall }) => Number.isNaN(recall)))
    return unscored(`No label says that “${outcome}” was due. A truth is true or false without quotes, or an outcome.`);
  const { best } = sweep;
  const picker = (
    <select
      aria-label="Colour by"
      value={measure}
      onChange={({ currentTarget }) => setMeasure(currentTarget.value as Measure)}
    >
      {Object.entries(MEASURES).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
  return (
    <Card title={title} note="Click one to apply it" tools={picker} class="sweep">
      <HeatMap sweep={sweep} grid={grid} measure={measure} apply={(thresholds) => move(clause, thresholds)} />
      <Scroller label="The current and the best pair">
        <table class="totals pairs">
          <Head blanks={1} headings={["Enter", "Exit", ...Object.values(MEASURES)]} />
          <tbody>
            <Pair name="○ Current" row={sweep.rows.find(({ current }) => current)} />
            <Pair name="☆ Best" row={best} />
          </tbody>
        </table>
      </Scroller>
      <div class="verdict">
        <p class="note">{gainOf(sweep)}</p>
        {best && (
          <button type="button" onClick={() => move(clause, { enter: best.enter, exit: best.exit })}>
            Apply best
          </button>
        )}
      </div>
    </Card>
  );
}

function ReliabilityCard({ evidence: { calibration }, outcome }: { evidence: Evidence; outcome: string }): JSX.Element {
  if (typeof calibration === "string" || calibration.n === 0) {
    return (
      <Card title="Reliability">
        <Empty>{typeof calibration === "string" ? calibration : NO_MATCH}</Empty>
      </Card>
    );
  }
  const { selector, n, brier, baseBrier, ece, auc } = calibration;
  const figures = { Brier: brier, "Base rate's Brier": baseBrier, "Mean gap": ece, AUC: auc };
  return (
    <Card title="Reliability" note={<code>{selector}</code>} class="reliability">
      <Reliability calibration={calibration} colour={colourOf(outcome)} />
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{score(value)}</dd>
          </div>
        ))}
      </dl>
      <p class="note">
        How often the labels bear this probability out, in {counted(n, "labelled decision")}. A calibrated model follows
        the diagonal.
      </p>
    </Card>
  );
}

export function Scores(): JSX.Element | null {
  const evidence = state.evidence.value;
  if (state.focus.value < 0) return null;
  if (!state.labels.value) {
    return (
      <Card title="Which thresholds are best?" class="wide">
        <div class="verdict">
          <p class="note">
            With labels, every pair is scored. A label is a line such as{" "}
            <code>{'{"id": "…", "t": "2027-01-02T09:00:00Z", "truth": "page"}'}</code>
          </p>
          <OpenButton label="Open labels" />
        </div>
      </Card>
    );
  }
  if (!evidence) return null;
  const outcome = state.view.value?.outline?.clauses[evidence.clause]?.outcome ?? "";
  return (
    <>
      <SweepCard evidence={evidence} outcome={outcome} />
      <ReliabilityCard evidence={evidence} outcome={outcome} />
    </>
  );
}
