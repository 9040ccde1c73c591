// Times the built package beside a peer on the same work: `npm run bench -- [ROW...]`.
// Each file in rows/ exports `{ [row]: setUp }`. A set-up gives `{ n, ours, theirs?, peer? }`: the number of items,
// and a function for each side that works through them and returns a result, which must be the same for both.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

const MOST_TURNS = 15;
const FEWEST_TURNS = 4;
const BUDGET_MS = 4000;

/** Median nanoseconds an item for each side. The sides take turns, and the first half of the turns is a warm-up. */
async function race({ n, ours, theirs }) {
  const sides = (theirs ? [ours, theirs] : [ours]).map((run) => ({ run, times: [] }));
  const deadline = performance.now() + BUDGET_MS;
  for (let turn = 0; turn < FEWEST_TURNS || (turn < MOST_TURNS && performance.now() < deadline); turn++) {
    const results = [];
    for (const { run, times } of sides) {
      const start = performance.now();
      results.push(await run());
      times.push(((performance.now() - start) * 1e6) / n);
    }
    if (theirs) assert.deepEqual(results[0], results[1], "the two sides disagree");
  }
  return sides.map(({ times }) => times.slice(times.length >> 1).sort((a, b) => a - b)[times.length >> 2]);
}

const rows = {};
for (const file of readdirSync(new URL("rows", import.meta.url)).filter((name) => name.endsWith(".mjs")))
  Object.assign(rows, (await import(`./rows/${file}`)).default);

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(rows, name));
assert(!unknown, `no row ${unknown}; the rows are ${Object.keys(rows).join(", ")}`);

const shown = (ns) => `${Math.round(ns).toLocaleString("en")} ns`;
for (const name of asked.length > 0 ? asked : Object.keys(rows)) {
  const row = await rows[name]();
  const [ours, theirs] = await race(row);
  const beside = theirs ? `  ${row.peer ?? "plain JS"} ${shown(theirs)}  ${(theirs / ours).toFixed(1)}x` : "";
  console.log(`${name.padEnd(28)} ${shown(ours).padStart(16)}${beside}`);
}
