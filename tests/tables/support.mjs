import assert from "node:assert/strict";

export const FEES = `id: fees
version: 2031-04-02.3
hit_policy: FIRST
inputs:
- {name: kg, expression: box.gross - box.tare, type: number}
- {name: tier, expression: buyer.tier, type: string}
outputs:
- {name: fee, type: string, values: [waived, flat, quote]}
rules:
- when: {kg: '(0..20]', tier: '"gold"'}
  then: {fee: waived}
  annotation: Members ship free
- when: {kg: '<= 30'}
  then: {fee: flat}
default: {fee: quote}
`;

export const parcel = (gross, tier) => ({ box: { gross, tare: 0.1 }, buyer: { tier } });

/** A table with one input, and a rule for each cell that gives the cell's number. */
export function oneColumn(expression, cells, type = "number") {
  const rules = cells.map((cell, at) => `- {when: {c: ${JSON.stringify(cell)}}, then: {out: ${at + 1}}}`);
  const inputs = JSON.stringify([{ name: "c", expression, type }]);
  return `id: t\nversion: "1"\nhit_policy: FIRST\ninputs: ${inputs}\noutputs: [{name: out, type: number}]\nrules:\n${rules.join("\n")}`;
}

export function thrownBy(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
  assert.fail("nothing was thrown");
}
