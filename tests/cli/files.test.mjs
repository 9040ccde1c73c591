import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadDmn, loadRules, memoryJournal, recorder, VERSION } from "huncho-wasm";
import { DMN, dmnTable, FEES, NET, ROUTE, RULES, routed } from "../record/support.mjs";
import { folder, home, huncho, json, refused, save } from "./support.mjs";

const printed = async (...args) => (await huncho(...args)).stdout;

test("each command has help with examples, and slips get a hint", async () => {
  const names = [...(await printed("--help")).matchAll(/^ {2}(\w+) {2,}[A-Z]/gm)].map(([, name]) => name);
  assert.ok(names.length >= 8);
  const reference = readFileSync(new URL("../../docs/command.md", import.meta.url), "utf8");
  for (const name of names) {
    const help = await printed(`${name} --help`);
    assert.match(help, new RegExp(`Usage: huncho ${name} [\\s\\S]*Examples:\n.*huncho ${name}`));
    for (const [, option] of help.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm))
      assert.ok(reference.includes(option), option);
  }
  assert.equal(await printed("--version"), `${VERSION}\n`);
  await refused([], /Usage/);
  await refused("reply", /did you mean "replay"/);
  await refused("constructor", /unknown command/);
  await refused("check route.yaml --jsno", /did you mean "--json"/);
  await refused("replay route.yaml --with --json", /--with needs a value/);
  await refused("diff route.yaml", /NEW is missing/);
  await refused("types route.yaml fees.yaml", /one argument too many/);
});

test("a fault in a file is shown in its line", async () => {
  const { stderr } = await huncho(`types ${save("slip.yaml", ROUTE.replace("select: urgent", "select: urgnet"))}`, 2);
  const excerpt = `  --> slip.yaml:6:15
 6 |   - { select: urgnet.p, enter: 0.8, exit: 0.6, outcome: page }
   |               ^^^^^^^^
  help: did you mean "urgent"?
`;
  assert.equal(stderr.slice(stderr.indexOf("\n") + 1), excerpt);
  save("linked/rules.yaml", RULES.replace("cooldown_s", "cooldown"));
  await refused(`types ${save("linked/spec.yaml", "policy: rules.yaml")}`, /rules.yaml:7:5\n 7 \| +cooldown: 60/);
});

test("eval decides for each kind", async () => {
  const answers = '{"urgent":0.7,"topic":{"billing":0.9,"bug":0.1}}';
  assert.equal(await printed(`eval route.yaml ${answers}`), "billing\n");
  assert.deepEqual(await json(`eval route.yaml ${answers} --previous page`), { outcome: "page", via: "hold" });
  const parcel = save("parcel.yaml", "box: { gross: 1.1, tare: 0.1 }\ntier: basic");
  assert.equal((await json(`eval fees.yaml ${parcel}`)).matchedRuleIndex, 3);
  assert.equal(await printed("eval pay.dmn", 0, { input: "Staff: { monthly: 2 }" }), "24\n");
  assert.equal(await printed('eval net.yaml {"errors":{"$number":"Infinity"}}'), "CRITICAL via trip\n");
  assert.equal((await json('eval rules.yaml {"regime":"NOMINAL","now":0,"metrics":{"retries":6}}'))[0].knob, "delay");
  await refused('eval route.yaml {"urgnet":0.7,"topic":"bug"}', /did you mean "urgent"/);
  await refused('eval route.yaml {"urgent":7,"topic":"bug"}', /urgent/);
  await refused("eval fees.yaml {} --previous page", /only a policy with clauses/);
  await refused("eval fees.yaml {}", /box.gross/);
  await refused("eval fees.yaml", /the input is empty/);
});

test("a $date means the same in every time zone, and in a case however it is written", async () => {
  const decision =
    '<decision id="d"><literalExpression><text>[at, date("2031-04-02")]</text></literalExpression></decision>';
  const model = save("dates.dmn", `<definitions>${decision}</definitions>`);
  const input = '{"at":{"$date":"2031-04-02T05:00:00"}}';
  assert.match(await printed(`eval ${model} ${input}`, 0, { env: { TZ: "Asia/Tokyo" } }), /2031-04-02T05:00:00Z/);
  await refused(`eval ${model} {"at":{"$date":"2031-02-30"}}`, /'at' is an invalid date/);
  const expecting = (day) => `- { input: ${input}, expect: ["2031-04-02T05:00:00Z", { $date: ${day} }] }`;
  await huncho(`test ${model} ${save("same.yaml", expecting("2031-04-02"))}`, 0);
  await huncho(`test ${model} ${save("other.yaml", expecting("2031-04-03"))}`, 1);
});

test("eval explains, a line of a journal too", async () => {
  const [, held] = await routed([
    ["a", 0.9],
    ["a", 0.7],
  ]);
  assert.match(
    await printed("eval route.yaml --explain", 0, { input: JSON.stringify(held) }),
    /^page\n[\s\S]*\* +page +held/,
  );
  const journal = memoryJournal();
  const agent = recorder(loadRules(RULES).start(), { journal });
  for (const now of [0, 45]) await agent.step({ regime: "NOMINAL", metrics: { retries: 9 }, now });
  const input = JSON.stringify(journal.records[1]);
  assert.match(await printed("eval rules.yaml --explain", 0, { input }), /back_off +cooldown +15 s of its 60/);
  const facts = '{"box":{"gross":5,"tare":0},"tier":"x"}';
  assert.match(await printed(`eval fees.yaml ${facts} --explain`), /rule 2 +missed +kg is 5, not > 100/);
  assert.equal(
    (await json(`eval ${save("gap.yaml", FEES.replace(/default:.*/, ""))} ${facts} --explain`, 2)).rules.length,
    3,
  );
});

test("eval guesses nothing that a line of a journal did not keep", async () => {
  const journal = memoryJournal();
  const agent = recorder(loadRules(RULES).start(), { journal });
  for (const now of [0, 45]) await agent.step({ regime: "NOMINAL", metrics: { retries: 9, p95: 9 }, now });
  await recorder(loadDmn(DMN), { journal, name: "payroll" }).evaluate("Pay", { Staff: { monthly: 10, weekly: 2 } });
  const [, step, pay] = journal.records.map((record) => ({ input: JSON.stringify(record) }));
  await refused(`eval ${save("p95.yaml", RULES.replace("retries", "p95"))}`, /the metric "p95" was not kept/, step);
  await refused(`eval ${save("weekly.dmn", DMN.replace("monthly", "weekly"))}`, /"Staff.weekly" was not kept/, pay);
  await refused("eval fees.yaml", /of the kind "rules", not "table"/, step);
  assert.equal(await printed("eval pay.dmn", 0, pay), "120\n");

  const { start, ...stateless } = journal.records[1];
  const input = JSON.stringify(stateless);
  await refused("eval rules.yaml", /the state before it is not known/, { input });
  assert.equal(await printed(["eval", "rules.yaml", "--state", JSON.stringify(start)], 0, { input }), "no action\n");
});

test("eval refuses a slip that would change the outcome unseen", async () => {
  await refused(
    ["eval", "route.yaml", "{ urgent: 0.7, topic: bug }", "--previous", "pgae"],
    /no outcome "pgae"; did you mean "page"/,
  );
  await refused(["eval", "route.yaml", "{ urgent: 0.7, topic: bug, previous: page }"], /give it beside the input/);
  await refused(["eval", "route.yaml", "{ urgent: 90%, topic: bug }"], /"urgent" is "90%"; give a probability/);
  const spare = "{ urgent: 0.9, topic: bug, rude: { type: noul, noul: 0.1 } }";
  assert.equal(await printed(["eval", "route.yaml", spare]), "page\n");
});

test("types makes the folder of its file, and says if that is a folder itself", async () => {
  await huncho("types route.yaml --out made/here/route.ts");
  await huncho("types route.yaml --out made/here/route.ts --check");
  await refused("types route.yaml --out made", /made: it is a folder/);
});

test("a brief answer may name a label that looks like a number, and has the confidence of its margin", async () => {
  const policy = `name: status
questions:
  code: { type: choice, instructions: Which?, criteria: [404, 500] }
clauses:
  - { test: 'code.is("404") and code.confidence > 0.6', outcome: gone }
  - { outcome: unsure }
`;
  const outcomeOf = (input) => printed(["eval", save("status.yaml", policy), input]);
  assert.equal(await outcomeOf("{ code: 404 }"), "gone\n");
  assert.equal(await outcomeOf("{ code: { 404: 0.75, 500: 0.25 } }"), "unsure\n");
});

test("check reports on every file, and fails on any finding", async () => {
  assert.match(await printed("check route.yaml fees.yaml pay.dmn rules.yaml net.yaml"), /^(ok \S+\n){5}$/);
  save("shadow.yaml", ROUTE.replace("  - { test", "  - { select: urgent.p, enter: 0.9, outcome: wake }\n  - { test"));
  save("gap.yaml", FEES.replace(/default:.*/, ""));
  const { ok, files } = await json(`check shadow.yaml gap.yaml ${save("broken.yaml", "rules: [")}`, 1);
  const found = files.map(({ kind, findings: [{ file }] }) => [kind, file]);
  assert.deepEqual(found, [
    ["policy", "shadow.yaml"],
    ["table", "gap.yaml"],
    [null, "broken.yaml"],
  ]);
  assert.deepEqual([ok, files[0].findings[0].code, files[1].findings[0].code], [false, "never-wins", "gap"]);
  assert.match(
    await printed("check rules.yaml --metrics retries,error", 1),
    /rules.yaml:10:[\s\S]*did you mean "error"/,
  );
  const island = save("island.yaml", NET.replace("[closed, tripped]", "[closed, tripped, island]"));
  await huncho(`check ${island}`, 1);
  await huncho(`check ${island} --allow-warnings`);
  await huncho("check route.yaml gone.yaml", 2);
});

test("diff gives the regions of a table and the edits of the rest", async () => {
  await huncho(`diff fees.yaml ${save("same.yaml", FEES.replace("<= 1", "not(> 1)"))}`);
  const regions = await printed(`diff fees.yaml ${save("wider.yaml", FEES.replace("<= 1", "<= 2"))}`, 1);
  assert.match(regions, /kg: \(1..2\].*\n +- fee=flat \(default\)\n +\+ fee=waived \(rule 3\)/);
  await huncho(`diff route.yaml ${save("noted.yaml", `# a note\n${ROUTE.replace("type: else, ", "")}`)}`);
  const stricter = save("stricter.yaml", ROUTE.replace("0.8", "0.9"));
  assert.equal(await printed(`diff route.yaml ${stricter}`, 1), "~ clauses[page].enter: 0.8 -> 0.9\n");
  const { edits } = await json(`diff rules.yaml ${save("uncapped.yaml", RULES.replace("max_fires: 2", ""))}`, 1);
  assert.deepEqual(edits, [{ path: "rules[shed].max_fires", old: 2 }]);
  const other = await json(`diff fees.yaml ${save("net-kg.yaml", FEES.replace(" - box.tare", ""))}`, 1);
  assert.equal(other.edits[0].path, "inputs[kg].expression");
  await refused("diff route.yaml fees.yaml", /two of one kind/);
});

test("test runs cases, and lists what none covers", async () => {
  save(
    "cases/route.yaml",
    `- { name: pages, input: { urgent: 0.9, topic: bug }, expect: page }
- { name: holds, input: { urgent: 0.7, topic: bug }, previous: page, expect: page, via: hold }
- { input: { urgent: 2, topic: bug }, throws: AnswerError }`,
  );
  const sequence = [{ answers: { urgent: { type: "noul", noul: 0.1 }, topic: "bug" }, expect: "triage", via: "else" }];
  save("cases/more/fixture.json", JSON.stringify({ clauses: [], sequence }));
  const report = "4 cases: 4 passed, 0 failed; 2 of 3 parts covered\n\nCovered by no case\n  clause 2 (billing)\n";
  assert.equal(await printed("test route.yaml cases"), report);
  await huncho("test route.yaml cases --require-coverage", 1);
  const { failures } = await json("test route.yaml cases --with page.exit=0.8", 1);
  const failure = {
    file: "cases/route.yaml",
    line: 2,
    name: "holds",
    expected: "page via hold",
    actual: "triage via else",
  };
  assert.deepEqual(failures, [failure]);

  const parcel = (expect) => `- { context: { box: { gross: 1, tare: 0 }, tier: gold }, expect: ${expect} }\n`;
  const right = ["{ fee: waived }", "fee=waived", "{ matchedRuleIndex: 1 }"];
  const wrong = ["{ fee: flat }", "waived", "{ outputs: {} }", "{ fees: waived }", "null"];
  const table = await json(`test fees.yaml ${save("parcels.yaml", [...right, ...wrong].map(parcel).join(""))}`, 1);
  assert.deepEqual(
    [table.failures.map(({ line }) => line), table.uncovered],
    [
      [4, 5, 6, 7, 8],
      ["rule 2", "rule 3", "default"],
    ],
  );

  const storm = (now, expect) => ({ input: { regime: "NOMINAL", metrics: { retries: 9 }, now }, expect });
  const steps = save("storm.json", JSON.stringify({ steps: [storm(0, [{ knob: "delay" }]), storm(9, [])] }));
  assert.deepEqual((await json(`test rules.yaml ${steps}`)).uncovered, ["rule shed"]);
  const trip = save("trip.yaml", "{ input: { errors: 1 }, expect: { regime: CRITICAL } }");
  assert.deepEqual((await json(`test net.yaml ${trip}`)).uncovered, ["transition 2 (reset)"]);
});

test("a case that tests nothing is refused", async () => {
  const faults = {
    "[]": /there is no case/,
    "- { input: {} }": /must expect one thing/,
    "- { input: {}, expect: {} }": /would match any object/,
    "- { input: {}, expected: page }": /did you mean "expect"/,
    "{ expect: page, steps: [{ input: {}, expect: page }] }": /"expect" has no effect here/,
  };
  for (const [cases, message] of Object.entries(faults))
    await refused(`test route.yaml ${save("odd.yaml", cases)}`, message);
});

test("types compile, and refuse what the file does not have", async () => {
  const inputs = `inputs:
  - { name: age, expression: today - order.placed, type: days }
  - { name: eu, expression: 'country in ["DE"] and order.paid', type: boolean }`;
  save("odd.yaml", ROUTE.replace("outcome: triage", `outcome: 'a"; */ b'`));
  save("dated.yaml", FEES.replace("inputs:", inputs));
  save("watch.yaml", RULES + NET);
  for (const file of ["odd.yaml", "dated.yaml", "watch.yaml", "pay.dmn"])
    await huncho(`types ${file} -o ${file.split(".")[0]}.ts`);
  save(
    "use.ts",
    `import { jev, loadHuncho, loadSupervisor, loadTable } from "huncho-wasm";
import type { Facts, Outputs } from "./dated.js";
import type { Outcome, Questions } from "./odd.js";
import type { Decision } from "./pay.js";
import type { Metrics, RuleName } from "./watch.js";

const { outcome, answers } = await loadHuncho<Questions, Outcome>("", { model: jev() }).decide("");
outcome satisfies "page" | "billing" | 'a"; */ b';
// @ts-expect-error
answers.topic.p("sales");
const table = loadTable<Facts, Outputs>("");
const facts = { box: { gross: 1, tare: 0 }, tier: "", today: new Date(), order: { placed: "", paid: true }, country: "" };
table.evaluate(facts).outputs.fee satisfies "waived" | "flat" | "heavy";
// @ts-expect-error
table.evaluate({ ...facts, country: 49 });
// @ts-expect-error
table.evaluate({ ...facts, box: { gross: "1", tare: 0 } });
const metrics: Metrics = { errors: 1, R_0: 1 };
loadSupervisor("").start().step({ metrics, now: 0 });
// @ts-expect-error
({ erors: 1 }) satisfies Metrics;
["shed", "Pay"] satisfies [RuleName, Decision];
`,
  );
  const tsc = join(import.meta.dirname, "../../node_modules/.bin/tsc");
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target esnext use.ts".split(" ");
  const { status, stdout } = spawnSync(tsc, flags, { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stdout);

  await huncho("types odd.yaml --out odd.ts --check");
  await huncho("types route.yaml --out odd.ts --check", 1);
  await refused("types route.yaml --out use.ts", /not written by this command/);
});

test("the package has no dependency, and its root loads none of the command", () => {
  assert.equal(JSON.parse(readFileSync(join(home, "package.json"))).dependencies, undefined);
  const loaded = new Set(["index.js"]);
  for (const file of loaded) {
    const code = readFileSync(join(home, "dist", file), "utf8");
    assert.doesNotMatch(code, /bindings\/js\/cli\//, file);
    for (const [, chunk] of code.matchAll(/"\.\/(chunk-\w+\.js)"/g)) loaded.add(chunk);
  }
  assert.ok(loaded.size > 1);
});

test("diff does not call modules the same when a function may hide an edit", async () => {
  const module = (limit) => `import { policy } from "huncho-wasm"; const limit = ${limit};
    export default policy("gate").when((a) => a.risk > limit, "block").else("allow");`;
  await refused(`diff ${save("low.mjs", module(0.7))} ${save("high.mjs", module(0.9))}`, /may hide one/);
});

test("a case's previous outcome may be a retired one, but not a misspelt one", async () => {
  const after = (previous) =>
    save(`${previous}.yaml`, `- { input: { urgent: 0.7, topic: bug }, previous: ${previous}, expect: triage }`);
  await huncho(`test route.yaml ${after("retired")}`);
  await refused(`test route.yaml ${after("pgae")}`, /case 1, previous: .*did you mean "page"/);
});

test("check finds the slip that makes a supervisor pass for a plain net", async () => {
  const slip = save("half.yaml", `${NET}${RULES.replace("rules:", "rule:")}`);
  assert.match(await printed(`check ${slip}`, 1), /the key "rule" is ignored/);
});

test("an outranked DMN rule is not covered, whether outputs are constant or computed", async () => {
  for (const low of ["1", "spend - 499"]) {
    const table = dmnTable("PRIORITY", "spend", [
      ["-", low],
      ["> 100", "2"],
    ]);
    const ranked = table.replace('name="out"/>', 'name="out"><outputValues><text>2, 1</text></outputValues></output>');
    save("band.dmn", `<definitions><decision name="Band">${ranked}</decision></definitions>`);
    save("band.cases.yaml", "- { input: { spend: 500 }, expect: 2 }");
    assert.deepEqual((await json("test band.dmn band.cases.yaml --require-coverage", 1)).uncovered, ["Band, rule 1"]);
    assert.match(await printed(["eval", "band.dmn", '{"spend": 500}', "--explain"]), /\n +rule 1.*\n +\* +rule 2/);
  }
});

test("a case may be a line of a journal, with its state and any character", async () => {
  const journal = memoryJournal();
  const run = recorder(loadRules(RULES).start(), { journal, key: "tenant\x7f" });
  for (const now of [0, 10]) await run.step({ regime: "NOMINAL", metrics: { retries: 9 }, now });
  const [, cooling] = journal.records;
  assert.equal(await printed("eval rules.yaml", 0, { input: JSON.stringify(cooling) }), "no action\n");
  save("line.cases.json", JSON.stringify([{ input: { ...cooling, key: "tenant" }, expect: "no action" }]));
  assert.equal((await json("test rules.yaml line.cases.json")).passed, 1);
  const steps = journal.records.map(({ start, ...line }) => ({
    input: { ...line, key: "tenant" },
    expect: line.outcome,
  }));
  assert.equal((await json(`test rules.yaml ${save("line.cases.json", JSON.stringify([{ steps }]))}`)).passed, 1);
});

test("a case that would test nothing does not pass", async () => {
  const cases = (text) => save("idle.cases.yaml", text);
  assert.equal((await json(`test fees.yaml ${cases("- { input: 5, throws: Error }")}`, 1)).failed, 1);
  await refused(`test rules.yaml ${cases("- { input: {}, expect: [{}] }")}`, /would match any object/);
  assert.equal((await json(`test pay.dmn ${cases("- { input: {}, decision: Pya, throws: Error }")}`, 1)).failed, 1);
  const held = cases("- { input: { answers: { urgent: 0.1, topic: bug }, previous: pgae }, expect: triage }");
  await refused(`test route.yaml ${held}`, /case 1, previous: .*did you mean "page"/);
  const slip = cases("- { input: { metrics: { R: 1 }, now: 0, hard_violation: true }, expect: { regime: NOMINAL } }");
  assert.match((await json(`test rules.yaml ${slip} --kind supervisor`, 1)).failures[0].actual, /"hardViolation"/);
});
