// Times the built package on Node, beside a peer where there is one: `npm run bench -- [FILE|ROW...]`.
import assert from "node:assert/strict";
import { chooseRows } from "./support/choose.mjs";
import { race, report } from "./support/race.mjs";

for (const { name, setUp } of await chooseRows(process.argv.slice(2))) {
  const row = await setUp();
  console.log(report(name, await race(row, assert.deepEqual), row));
}
