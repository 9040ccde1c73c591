import type { TableRuleExplanation } from "huncho-wasm";
import type { JSX } from "preact";
import { count, own } from "../app/format.js";
import type { TableModel, Trial } from "../engine/types.js";
import { Scroller } from "./parts.js";

const MOST_ROWS = 200;

const literal = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function Verdict({ rule, wins }: { rule: TableRuleExplanation | undefined; wins: boolean }): JSX.Element | null {
  if (!rule) return null;
  if (rule.status === "fault") return <span class="tag bad">fault</span>;
  if (rule.status === "missed") return <span class="tag">missed</span>;
  return <span class={wins ? "tag good" : "tag"}>{wins ? "matches" : "outranked"}</span>;
}

/** A DMN model does not show its cells, so its rules are listed with the one that failed. */
export function RuleList({ trial }: { trial: Trial }): JSX.Element {
  return (
    <ol class="reasons">
      {trial.rules.slice(0, MOST_ROWS).map((rule) => (
        <li key={rule.index}>
          <Verdict rule={rule} wins={trial.taken.includes(rule.index)} />
          <p>
            <b>Rule {rule.index}</b> {rule.annotation}{" "}
            {rule.failed && (
              <span class="muted">
                {rule.failed.input} is {literal(rule.failed.value)}, not {rule.failed.cell}
              </span>
            )}
          </p>
        </li>
      ))}
    </ol>
  );
}

/** The rules, with the one that matches and each other's first failing cell lit. */
export function Grid({
  table,
  trial,
}: {
  table: NonNullable<TableModel["definition"]>;
  trial: Trial | undefined;
}): JSX.Element {
  const { inputs, outputs, rules } = table;
  const start = Math.max(Math.min((trial?.taken[0] ?? 0) - MOST_ROWS / 2, rules.length - MOST_ROWS), 0);
  const usesDefault = trial?.result !== undefined && trial.taken.length === 0;
  const given = (values: Record<string, unknown>): JSX.Element[] =>
    outputs.map(({ name }) => (
      <td key={name} class="output">
        {literal(own(values, name))}
      </td>
    ));
  return (
    <>
      <Scroller label="The table's rules">
        <table class="grid">
          <thead>
            <tr>
              <th scope="col">#</th>
              {inputs.map(({ name, expression }, at) => (
                <th key={name} scope="col" title={expression}>
                  {name} <code>{trial?.inputs[at]?.text?.replace(/(\.\d{4})\d+$/, "$1…") ?? "–"}</code>
                </th>
              ))}
              {outputs.map(({ name }) => (
                <th key={name} scope="col" class="output">
                  {name}
                </th>
              ))}
              <th scope="col">Annotation</th>
              <th scope="col">On these facts</th>
            </tr>
          </thead>
          <tbody>
            {rules.slice(start, start + MOST_ROWS).map((rule, offset) => {
              const [number, tried] = [start + offset + 1, trial?.rules[start + offset]];
              return (
                <tr key={number} class={number === trial?.taken[0] ? "matched" : undefined}>
                  <th scope="row">{number}</th>
                  {inputs.map(({ name }) => (
                    <td key={name} class={tried?.failed?.input === name ? "failed" : undefined}>
                      <code>{own(rule.cells, name) ?? "–"}</code>
                    </td>
                  ))}
                  {given(rule.outputs)}
                  <td>{rule.annotation}</td>
                  <td>
                    <Verdict rule={tried} wins={number === trial?.taken[0] || trial?.error !== undefined} />
                  </td>
                </tr>
              );
            })}
            {table.default && (
              <tr class={usesDefault ? "matched" : undefined}>
                <th scope="row" colSpan={inputs.length + 1}>
                  Default
                </th>
                {given(table.default)}
                <td />
                <td>{usesDefault && <span class="tag good">applies</span>}</td>
              </tr>
            )}
          </tbody>
        </table>
      </Scroller>
      {rules.length > MOST_ROWS && (
        <p class="note">
          Rules {count(start + 1)} to {count(start + MOST_ROWS)} of {count(rules.length)}, around the one that matches.
        </p>
      )}
    </>
  );
}
