import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  calibrate,
  loadAny,
  loadDmn,
  loadProtocol,
  loadRules,
  loadSupervisor,
  loadTable,
  memoryJournal,
  recorder,
  sweep,
} from "huncho-wasm";
import { DMN, FEES, linesOf, NET, ROUTE, RULES, routed } from "../record/support.mjs";
import { command, folder, huncho, json, refused, save } from "./support.mjs";

const journal = memoryJournal();
const URGENT = [
  ["a", 0.85],
  ["a", 0.7],
  ["a", 0.1],
  ["b", 0.95],
  ["c", 0.3],
  ["d", 0.55],
];
const routes = await routed(URGENT, journal);
const fees = recorder(loadTable(FEES), { journal });
for (const gross of [0.5, 1.5, 7]) await fees.evaluate({ box: { gross, tare: 0 }, tier: "basic" });
const agent = recorder(loadRules(RULES).start(), { journal });
for (const now of [0, 40]) await agent.step({ regime: "NOMINAL", metrics: { retries: 9 }, now });
const level = { metric: "errors", degraded: 0.2, critical: 0.6 };
const watch = recorder(loadSupervisor(RULES, { level, defaultActions: false }).start(), { journal, name: "watch" });
for (const errors of [0, 0.3, 0.95]) await watch.step({ metrics: { errors }, now: errors });
await recorder(loadProtocol(NET).start(), { journal, name: "breaker" }).step({ errors: 1 });
await recorder(loadDmn(DMN), { journal }).evaluate("Pay", { Staff: { monthly: 2 } });

const lines = linesOf(journal.records);
save("all.jsonl", lines);
const labels = routes.map(({ id, t }, index) => ({ id, t, truth: URGENT[index][1] > 0.5 }));
save("labels.jsonl", linesOf(labels));

test("an unchanged file of any kind changes nothing", async () => {
  const counts = {
    "route.yaml": 6,
    "fees.yaml": 3,
    "rules.yaml": 2,
    "rules.yaml --name watch": 3,
    "net.yaml": 1,
    "pay.dmn": 1,
  };
  for (const [policy, count] of Object.entries(counts)) {
    const { n, changed, ok } = await json(`replay ${policy} all.jsonl --max-changed 0`);
    assert.deepEqual([n, changed, ok], [count, 0, true], policy);
  }
  const options = JSON.stringify({ level: { ...level, degraded: 0.4 }, defaultActions: false });
  assert.equal((await json(`replay rules.yaml all.jsonl --name watch --options ${options}`)).changed, 1);
});

test("eval gives a record's own outcome for its line", async () => {
  const files = {
    table: "fees.yaml",
    dmn: "pay.dmn",
    rules: "rules.yaml",
    supervisor: "rules.yaml",
    protocol: "net.yaml",
  };
  for (const record of journal.records.filter(({ kind }) => kind)) {
    const { stdout } = await huncho(`eval ${files[record.kind]}`, 0, { input: JSON.stringify(record) });
    assert.equal(stdout, `${record.outcome}\n`);
  }
});

test("replay prints the counts, the matrix and the changed records", async () => {
  const { stdout, stderr } = await huncho("replay route.yaml all.jsonl --with page.enter=0.9");
  const expected = `support.route: 6 replayed, 2 changed (33.3%)
Flaps: 1 recorded, 0 replayed

Transitions
  recorded \\ replayed  page  triage  total
  page                    1       2      3
  triage                  -       3      3
  total                   1       5      6

Changed
  all.jsonl:1  a  page -> triage
  all.jsonl:2  a  page -> triage

Never fired
  billing
`;
  assert.deepEqual([stdout, stderr], [expected, ""]);
  const { outcomes, transitions, changes } = await json("replay route.yaml all.jsonl --with page.enter=0.9 --show 1");
  assert.deepEqual(
    [outcomes, transitions.page],
    [
      { page: 1, triage: 5 },
      { page: 1, triage: 2 },
    ],
  );
  assert.deepEqual(changes, [{ file: "all.jsonl", line: 1, record: routes[0], outcome: "triage", via: "else" }]);
});

test("the gate fails past its limit", async () => {
  const gate = "replay route.yaml all.jsonl --with page.enter=0.9 --max-changed";
  await huncho(`${gate} 2`);
  await huncho(`${gate} 34%`);
  await huncho(`${gate} 33%`, 1);
  assert.match((await huncho(`${gate} 1`, 1)).stderr, /2 changed, over --max-changed 1/);
});

test("a gate does not pass on nothing", async () => {
  save("other.yaml", ROUTE.replace("support.route", "other"));
  await refused("replay other.yaml all.jsonl --json", /no record of "other".*"support.route" \(6\), "fees" \(3\)/);
  await refused("replay route.yaml all.jsonl gone.jsonl", /no journal at gone.jsonl/);
  await refused("replay route.yaml -", /standard input has no record.*no records at all/);
  await refused("replay route.yaml all.jsonl ./all.jsonl", /given twice/);
  await refused("replay route.yaml all.jsonl --with pgae.enter=0.9", /no numeric clause.*did you mean "page"/);
  await refused("replay route.yaml all.jsonl --with billing.enter=0.9", /no numeric clause gives "billing"/);
  await refused("replay route.yaml all.jsonl --with page.enter=", /not a number/);
  await refused("replay route.yaml all.jsonl --with page.enter=0.5", /exit/);
  await refused("replay fees.yaml all.jsonl --with page.enter=0.9", /has none/);
  await refused("replay route.yaml all.jsonl --max-changed=", /not a count/);
});

test("nor on records that it cannot replay, or that would throw", async () => {
  save("coupon.yaml", FEES.replace("expression: tier", "expression: coupon"));
  const { stdout } = await huncho("replay coupon.yaml all.jsonl", 2);
  assert.match(stdout, /3 {2}the fact "coupon" was not kept\n\nRead, but in no record\n {2}coupon/);
  const wider = memoryJournal();
  await recorder(fees.table, { journal: wider, keep: "all" }).evaluate({
    box: { gross: 1, tare: 0 },
    tier: "",
    coupon: "",
  });
  const mixed = `replay coupon.yaml all.jsonl ${save("wider.jsonl", linesOf(wider.records))} --max-changed 5`;
  await huncho(mixed, 1);
  await huncho(`${mixed} --max-not-replayable 3`);
  save("gap.yaml", FEES.replace(/default:.*/, ""));
  assert.match((await huncho("replay gap.yaml all.jsonl", 1)).stderr, /2 records would now throw/);
});

test("gzip, standard input and shards give the same counts", async () => {
  const replay = "replay route.yaml --with page.enter=0.9";
  const results = [
    await json(`${replay} ${save("all.jsonl.gz", gzipSync(lines))}`),
    await json(replay, 0, { input: lines }),
    await json(`${replay} -`, 0, { input: gzipSync(lines) }),
  ];
  for (const { n, changed } of results) assert.deepEqual([n, changed], [6, 2]);
  const [first, second] = [
    await json(`${replay} all.jsonl --shard 1/2`),
    await json(`${replay} all.jsonl --shard 2/2`),
  ];
  assert.deepEqual([first.n + second.n, first.changed + second.changed], [6, 2]);
  assert.equal((await json(`${replay} all.jsonl --shard 1/1000 --max-changed 0%`)).n, 0);
  await refused("replay rules.yaml all.jsonl --name other --shard 1/1000", /holds those of "support.route", "fees"/);
  await refused(`${replay} all.jsonl --shard 0/2`, /from 1 to n/);
});

test("a torn end is a warning, and a bad line an error with its place", async () => {
  const torn = await huncho(`replay route.yaml ${save("torn.jsonl", `${lines}{"huncho":"sup`)}`);
  assert.match(torn.stderr, /skipped 1 torn fragment, the first in torn.jsonl, line 17/);
  await refused(`replay route.yaml ${save("bad.jsonl", `${lines}oops\n${lines}`)}`, /bad.jsonl:17:1\n 17 \| oops/);
});

test("POLICY may be a module, whose logs and timers do no harm", async () => {
  save(
    "agent.mjs",
    `import { readFileSync } from "node:fs";
import { huncho, loadTable, noul } from "huncho-wasm";
console.log("starting");
setInterval(() => {}, 1000);
export const route = huncho("support.route", { model: { evaluate: () => process.exit(9) } })
  .ask({ urgent: noul("Urgent?") })
  .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
  .else("triage");
export const fees = loadTable(readFileSync("fees.yaml", "utf8"));`,
  );
  const { changed, questionsChanged } = await json("replay agent.mjs#route all.jsonl --with page.enter=0.9");
  assert.deepEqual([changed, questionsChanged], [2, 6]);
  assert.equal((await json("replay agent.mjs#fees all.jsonl")).n, 3);
  await refused("replay agent.mjs all.jsonl", /exports fees, route; name one/);
  await refused(
    `replay ${save("throws.mjs", 'throw new Error("no key")')} all.jsonl`,
    /cannot import throws.mjs: no key/,
  );
  await huncho(`replay ${save("hangs.mjs", "await new Promise(() => {})")} all.jsonl`, 2);
});

test("colour follows the environment, and a journal's text cannot drive the terminal", async () => {
  const hostile = save("keys.jsonl", linesOf([{ ...routes[0], key: "\x1b[2J" }]));
  const run = (env) => huncho(`replay route.yaml ${hostile} --with page.enter=0.9`, 0, { env });
  const { stdout } = await run({ FORCE_COLOR: "1" });
  assert.ok(stdout.includes("\x1b[1m") && stdout.includes("\\x1b[2J"));
  assert.ok(!(await run({ FORCE_COLOR: "1", NO_COLOR: "1" })).stdout.includes("\x1b"));
});

test("long work shows its progress on a terminal", { skip: process.platform !== "linux" }, () => {
  const slowly = `(cat all.jsonl; sleep 3; cat all.jsonl) | "${command}" replay route.yaml`;
  const env = { ...process.env, TERM: "xterm" };
  const { stdout } = spawnSync("script", ["-qec", slowly, "/dev/null"], { cwd: folder, encoding: "utf8", env });
  assert.match(stdout, /read 0 MB, .*12 replayed/s);
});

test("sweep gives the library's rows, with the current and the best marked", async () => {
  const line = "sweep route.yaml all.jsonl --enter 0.5,0.9 --labels labels.jsonl";
  const { rows } = sweep(routes, loadAny(ROUTE).huncho, { outcome: "page", enter: [0.5, 0.9], labels });
  assert.deepEqual((await json(line)).rows, rows);
  const { stdout } = await huncho(line);
  assert.match(stdout, /^ +0.5 +0.5 +4 +1 +1.000 +1.000 +1.000 +<- best$/m);
  assert.match(stdout, /^ +0.8 +0.6 +3 +1 +1.000 +0.750 +0.857 +<- current$/m);
  assert.equal((await json(`${line} --cost flap=1`)).recommended.enter, 0.9);
  assert.equal((await json("sweep route.yaml", 0, { input: gzipSync(lines) })).rows.length, 20);
  await refused("sweep route.yaml all.jsonl --labels gone.jsonl", /no labels at/);
  await refused(`sweep route.yaml all.jsonl --labels ${save("none.jsonl", "")}`, /no label in none.jsonl/);
  await refused("sweep route.yaml all.jsonl --outcome billing", /billing/);
  await refused("sweep fees.yaml all.jsonl", /needs a policy with clauses/);
});

test("calibrate scores a policy's own records, or all", async () => {
  const options = "--labels labels.jsonl --question urgent --buckets 2";
  const { question, ...figures } = await json(`calibrate all.jsonl ${options}`);
  assert.deepEqual(figures, calibrate(routes, { question, buckets: 2, outcome: labels }));
  const shared = save("shared.jsonl", linesOf([{ ...routes[0], huncho: "other" }, ...routes.slice(1)]));
  const { stdout } = await huncho(`calibrate route.yaml ${shared} ${options}`);
  assert.match(stdout, /^urgent.p: 5 labelled records/);
  assert.match(stdout, /0.500 to 1.000 +3 .* <- current \(page enters at 0.8\)/);
  await refused("calibrate route.yaml all.jsonl --labels labels.jsonl --question urgnet", /did you mean "urgent"/);
});

test("a gate does not pass on a module that ends the process, or on a journal that is mostly torn", async () => {
  await refused(`replay ${save("quits.mjs", "process.exit(0);")} all.jsonl --max-changed 0`, /ended the command/);
  const [whole, ...rest] = linesOf(routes).trim().split("\n");
  const torn = save("cut.jsonl", [whole, ...rest.map((line) => line.slice(0, 60)), ""].join("\n"));
  await refused(`replay route.yaml ${torn} --max-changed 0`, /most lines of the journal are cut short/);
});

test("a record that no clause decides is named", async () => {
  const open = save("open.yaml", ROUTE.replace(/.*type: else.*/, ""));
  await refused(`replay ${open} all.jsonl`, /there is no else\n {2}--> all.jsonl, line \d/);
});

test("slips in labels are named", async () => {
  const quoted = save("quoted.jsonl", linesOf(labels.map((label) => ({ ...label, truth: `${label.truth}` }))));
  await refused(`sweep route.yaml all.jsonl --labels ${quoted} --cost miss=5`, /no label says that "page" was due/);
  const calibrating = "calibrate route.yaml all.jsonl --labels labels.jsonl --question";
  await refused(`${calibrating} topic --label biling`, /did you mean "billing"/);
  await refused(`${calibrating} urgent --label false`, /leave --label out/);
});
