// An agent extracts facts from a message, and a table that a person wrote decides. The claims are invented.
import { readFileSync } from "node:fs";
import { diff, loadTable, TableEvalError } from "huncho-wasm";

const text = readFileSync(new URL("refunds.dmn.yaml", import.meta.url), "utf8");
const refunds = loadTable(text);
console.log(`No gap, fault or dead rule: ${refunds.check().ok}\n`);

const order = { total: 59.9, delivered: "2031-03-10" };
// What an agent's structured output would hold for three messages.
const claims = [
  { reason: "damaged", amount: 59.9, made: "2031-04-02" },
  { reason: "changed mind", amount: 20, made: "2031-04-02" },
  { reason: "damaged", amount: "about sixty", made: "2031-04-02" },
];

for (const claim of claims) {
  try {
    const verdict = refunds.evaluate({ claim, order });
    console.log(`${verdict.outputs.action}, by ${verdict.ruleIdentity}: ${verdict.matchedRuleAnnotation}`);
    for (const { index, reached, failed } of refunds.explain({ claim, order }).rules) {
      if (reached && failed) console.log(`  not rule ${index}: ${failed.input} is ${failed.value}, not ${failed.cell}`);
    }
  } catch (error) {
    if (!TableEvalError.isInstance(error)) throw error;
    console.log(`no verdict: ${error.message}`);
  }
}

console.log("\nA cooling-off period of 30 days would change:");
for (const difference of diff(refunds, loadTable(text.replaceAll("14", "30"))).differences) {
  console.log(difference.region, difference.old.verdict.outputs, "to", difference.new.verdict.outputs);
}
