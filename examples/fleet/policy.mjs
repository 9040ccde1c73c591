// The rules of a support desk. This reads no file, clock or network, so a deterministic workflow can import it.
import { choice, noul } from "huncho-wasm";

export const questions = {
  urgent: noul("Must someone act on this right now?"),
  topic: choice("Which team owns it?", ["billing", "bug", "other"]),
};

/** Adds the desk's clauses to a `policy` or a `huncho`. */
export const withClauses = (start) =>
  start
    .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
    .when((a) => a.topic.is("billing", 0.7), "billing")
    .else("triage");

export const DEADLINES = `
id: deadlines
version: "1"
hit_policy: FIRST
inputs:
- {name: outcome, expression: outcome, type: string}
- {name: earlier, expression: earlier, type: number}
outputs:
- {name: minutes, type: number}
rules:
- when: {outcome: '"page"'}
  then: {minutes: 5}
- when: {earlier: '>= 2'}
  then: {minutes: 60}
  annotation: They have had to write three times
default: {minutes: 480}
`;
