// Drives the built playground in Chromium, and checks what it shows against the package on Node.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { loadAny, loadDmn, memoryJournal, parseJournal, parseLabels, recorder, replay, sweep } from "huncho-wasm";
import { DMN, linesOf, NET, ROUTE, RULES, routed } from "../record/support.mjs";
import { seeded } from "../support/random.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { installedPackage } from "../support/tarball.mjs";
import { assertAccessible, drop, example, importServe, launch, press, settled, visit } from "./support.mjs";

const serve = await importServe();
const [server, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([browser.close(), server.close()]));

const random = seeded(9);
const records = await routed(Array.from({ length: 600 }, () => [`T-${random.below(40)}`, random()]));
const labels = records.map(({ id, t, answers }) => ({ id, t, truth: answers.urgent.noul + random() * 0.4 > 0.85 }));
const route = loadAny(ROUTE).huncho;
const FILES = { "mine.yaml": ROUTE, "may.jsonl": linesOf(records), "truth.jsonl": linesOf(labels) };

/** A test on a page of its own, which must end with no console error and no request to another origin. */
function onPage(name, run, { path = "", ...options } = {}) {
  test(name, async () => {
    const { page, faults } = await visit(browser, server.url + path, options);
    await run(page);
    await page.context().close();
    assert.deepEqual(faults, []);
  });
}

const numbersIn = (text) => text.match(/\d[\d,]*/g).map((digits) => Number(digits.replaceAll(",", "")));
const card = (page, name) => page.getByRole("region", { name });
const editorText = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function slide(page, name, to) {
  await page.getByRole("slider", { name }).fill(String(to));
  await settled(page);
}

async function type(page, text) {
  await page.getByRole("textbox", { name: "Policy file" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await settled(page);
}

async function assertShows(page, { n, changed, flaps, transitions, outcomes }) {
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [changed, n]);
  assert.deepEqual(numbersIn(await page.locator("#flaps").textContent()).slice(0, 2), [flaps.recorded, flaps.replayed]);
  const names = await page.locator(".matrix thead th").allTextContents();
  assert.deepEqual(
    (await page.locator(".matrix tbody td").allTextContents()).flatMap(numbersIn),
    names.flatMap((from) => names.map((to) => transitions[from]?.[to] ?? 0)),
  );
  for (const row of await card(page, "Outcome counts").locator("tbody tr").all()) {
    const [name, , , given] = await row.locator("th, td").allTextContents();
    assert.deepEqual(numbersIn(given), [outcomes[name] ?? 0]);
  }
}

onPage("it opens on a working example, whose file decides as its journal does", async (page) => {
  const [frame, { huncho }] = [parseJournal(example("route.jsonl")), loadAny(example("route.yaml"))];
  await assertShows(page, replay(frame, huncho.with({ page: { enter: 0.9, exit: 0.5 } })));
  await press(page, "Reset");
  await assertShows(page, { ...replay(frame, huncho), changed: 0 });
});

onPage("dropped files and sliders give the numbers of replay on Node", async (page) => {
  await drop(page, FILES, ".cm-content");
  await assertShows(page, replay(records, route));
  await slide(page, "page enter", 0.93);
  await slide(page, "page exit", 0.25);
  await page.keyboard.press("ArrowRight");
  await settled(page);
  const expected = replay(records, route.with({ page: { enter: 0.93, exit: 0.26 } }));
  assert(expected.changed > 8);
  await assertShows(page, expected);
  assert.equal(await editorText(page), ROUTE.replace("enter: 0.8, exit: 0.6", "enter: 0.93, exit: 0.26"));
  assert.match(await page.locator(".band").textContent(), /exit 0.26.*enter 0.93/);

  await press(page, "Later changes");
  await page.locator(".changes button").nth(1).click();
  await settled(page);
  const chosen = expected.results.filter(({ changed }) => changed)[9];
  const rows = await card(page, `Timeline of ${chosen.record.key}`)
    .locator("tbody td:nth-child(n+3)")
    .allTextContents();
  const own = expected.results.filter(({ record }) => record.key === chosen.record.key);
  assert.deepEqual(
    rows,
    own.flatMap(({ record, outcome, via }) => [record.outcome, outcome, via]),
  );
  assert.equal(await page.locator(".reasons li:has(.good) b").textContent(), chosen.outcome);

  await slide(page, "page enter", 0.1);
  await assertShows(page, replay(records, route.with({ page: { enter: 0.1, exit: 0.1 } })));
});

onPage("typing moves the sliders, and a mistake is located while the last results stay", async (page) => {
  await drop(page, FILES);
  await type(page, ROUTE.replace("enter: 0.8", "enter: 0.65"));
  assert.equal(await page.getByRole("slider", { name: "page enter" }).inputValue(), "0.65");
  await type(page, ROUTE.replace("urgent.p", "urgnet.p"));
  assert.match(await page.getByRole("list", { name: "Diagnostics" }).textContent(), /Line 6.*urgent/);
  assert.match(await page.locator(".cm-lintRange-error").textContent(), /urgnet/);
  await assertShows(page, replay(records, route.with({ page: { enter: 0.65 } })));
  await assertAccessible(page);
});

onPage("the heat map marks the best pair of sweep on Node, and a click applies a pair", async (page) => {
  await drop(page, FILES);
  const grid = { from: 0, to: 1, step: 0.05 };
  const { best } = sweep(records, route, {
    outcome: "page",
    enter: grid,
    exit: grid,
    labels: parseLabels(FILES["truth.jsonl"]),
  });
  const shown = await page.getByRole("row", { name: "Best" }).locator("td").allTextContents();
  assert.deepEqual(shown.slice(0, 3), [`${best.enter}`, `${best.exit}`, best.f1.toFixed(2)]);
  await page.locator(".heat rect", { hasText: "enter 0.45, exit 0.15" }).click();
  await settled(page);
  await assertShows(page, replay(records, route.with({ page: { enter: 0.45, exit: 0.15 } })));
  await press(page, "Apply best");
  await assertShows(page, replay(records, route.with({ page: best })));
  assert.match(await card(page, "Reliability").textContent(), /600 labelled decisions/);
});

onPage("the arrow keys reach the heat map's cells, and Enter applies one", async (page) => {
  await drop(page, FILES);
  await page.getByRole("combobox", { name: "Colour by" }).focus();
  await page.keyboard.press("Tab");
  const cell = () => page.locator("#heat-cell").innerText();
  assert.match(await cell(), /^enter 0.8, exit 0.6\nprecision/);
  for (const [key, times, pair] of [
    ["ArrowRight", 9, "enter 1, exit 0.6"],
    ["ArrowLeft", 10, "enter 0.5, exit 0.5"],
    ["ArrowUp", 1, "enter 0.55, exit 0.55"],
    ["ArrowDown", 4, "enter 0.55, exit 0.35"],
  ]) {
    for (let turn = 0; turn < times; turn++) await page.keyboard.press(key);
    assert((await cell()).startsWith(`${pair}\n`), await cell());
  }
  const [cursor, rect] = await Promise.all(
    [page.locator(".cursor button"), page.locator(".heat rect", { hasText: "enter 0.55, exit 0.35" })].map((each) =>
      each.boundingBox(),
    ),
  );
  assert(Math.hypot(cursor.x - rect.x, cursor.y - rect.y) < 2);
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await settled(page);
  await assertShows(page, replay(records, route.with({ page: { enter: 0.55, exit: 0.35 } })));
  await page.keyboard.press("ArrowDown");
  assert.match(await cell(), /^enter 0.55, exit 0.3\n/);
});

onPage("a policy that was typed in stays when a journal is opened", async (page) => {
  const typed = ROUTE.replace("0.8", "0.95");
  await type(page, typed);
  await drop(page, { "may.jsonl": FILES["may.jsonl"] });
  assert.equal(await editorText(page), typed);
  await assertShows(page, replay(records, loadAny(typed).policy));
});

onPage("a supervisor is loaded as it was recorded, however late in the journal", async (page) => {
  const journal = memoryJournal();
  const { policy } = loadAny(RULES, { kind: "supervisor", supervisor: { defaultActions: false } });
  const agent = recorder(policy.start(), { journal });
  for (const now of [0, 30, 90]) await agent.step({ metrics: { retries: 9, R_0: 0.1 }, now });
  await drop(page, { "agent.yaml": RULES, "all.jsonl": FILES["may.jsonl"].repeat(4) + linesOf(journal.records) });
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 3]);
});

onPage("a supervisor's rules may come later, and stand only for the path that they were opened for", async (page) => {
  const [journal, text] = [memoryJournal(), `name: agent\npolicy: rules/agent.yaml\n${NET}`];
  const agent = recorder(loadAny(text, { supervisor: { readFile: () => RULES } }).policy.start(), {
    journal,
    name: "eu",
  });
  for (const now of [0, 30, 90]) await agent.step({ metrics: { retries: 9, errors: 0 }, now });
  const counts = async () => numbersIn(await page.locator("h1").textContent());
  await drop(page, { "agent.yaml": text, "eu.jsonl": linesOf(journal.records) });
  assert.match(await card(page, "Policy").textContent(), /names rules.agent.yaml; open that file too/);
  await drop(page, { "agent.yaml": RULES });
  await press(page, "Replay those of eu");
  assert.deepEqual(await counts(), [0, 3]);
  await drop(page, { "agent.yaml": RULES.replace("threshold: 5", "threshold: 50") });
  assert.deepEqual(await counts(), [2, 3]);
  assert.match(await page.locator(".notices").textContent(), /the records of “eu”/);
  await drop(page, { "slip.yaml": text.replace("guard", "gaurd"), "agent.yaml": RULES });
  assert.match(await page.locator(".status").textContent(), /gaurd/);
  await type(page, text.replace("guard", "gaurd"));
  await drop(page, { "agent.yaml": RULES });
  assert.match(await editorText(page), /gaurd/);
  await type(page, text.replace("rules/", "strict/"));
  assert.match(await card(page, "Policy").textContent(), /names strict.agent.yaml; open that file too/);
});

onPage("a threshold that a drag has pushed along comes back with it", async (page) => {
  await drop(page, FILES);
  for (const [dragged, from, to, pushed] of [
    ["enter", 0.8, 0.2, "exit"],
    ["exit", 0.6, 0.98, "enter"],
  ]) {
    const other = page.getByRole("slider", { name: `page ${pushed}` });
    const [before, box] = [
      await other.inputValue(),
      await page.getByRole("slider", { name: `page ${dragged}` }).boundingBox(),
    ];
    const moveTo = (share) => page.mouse.move(box.x + box.width * share, box.y + box.height / 2, { steps: 4 });
    await moveTo(from);
    await page.mouse.down();
    await moveTo(to);
    assert.notEqual(await other.inputValue(), before);
    await moveTo(from);
    await page.mouse.up();
    await settled(page);
    assert.equal(await other.inputValue(), before);
  }
});

onPage("no pair is best if no label says that the outcome was due", async (page) => {
  await drop(page, { ...FILES, "truth.jsonl": linesOf(labels.map((label) => ({ ...label, truth: "TRUE" }))) });
  assert.match(await card(page, "Every pair").textContent(), /No label says that “page” was due/);
  assert.equal(await page.getByRole("button", { name: "Apply best" }).count(), 0);
});

onPage("a selector with a small range is swept within it", async (page) => {
  await drop(page, {
    ...FILES,
    "mine.yaml": ROUTE.replace("urgent.p, enter: 0.8, exit: 0.6", "urgent.p * 0.04, enter: 0.039"),
  });
  await press(page, "Apply best");
  assert.match(await editorText(page), /0.04, enter: 0.0[23]/);
  assert.doesNotMatch(await editorText(page), /0.039/);
});

onPage("a journal alone gets a proposed policy, and a policy needs no questions", async (page) => {
  await drop(page, { "may.jsonl": FILES["may.jsonl"] });
  assert.match(await editorText(page), /select: urgent.p, enter: 0.8, exit: 0.6, outcome: page/);
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 600]);
  assert.doesNotMatch(await page.locator(".sources").textContent(), /route.labels/);
  await drop(page, { "bare.yaml": ROUTE.replace(/questions:.*(?=clauses)/s, "").replace("0.8", "0.9") });
  await assertShows(page, replay(records, route.with({ page: { enter: 0.9 } })));
  await drop(page, { "other.yaml": ROUTE.replace("support.route", "elsewhere") });
  assert.match(await page.locator(".notices").textContent(), /no records of “elsewhere”/);
  await assertAccessible(page);
  await press(page, "Propose a policy for support.route");
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 600]);
});

onPage("a bad file gets a message with its line, and what was loaded stays", async (page) => {
  await drop(page, FILES);
  const bad = [
    [
      { "bad.jsonl": `${linesOf(records.slice(0, 2))}oops\n`, "good.yaml": ROUTE.replace("0.8", "0.7") },
      /bad.jsonl, line 3/,
    ],
    [{ "bad.yaml": ROUTE.replace("exit: 0.6", "exit: high") }, /bad.yaml.*line 6/s],
    [{ "labels.jsonl": `${linesOf(labels.slice(0, 1))}{"id":"x","t":"soon"}\n` }, /labels.jsonl, line 2/],
    [{ "huge.yaml": "#".repeat((16 << 20) + 1) }, /too large for a policy/],
    [{ "empty.jsonl": "" }, /empty.jsonl: there are no records/],
    [{ "cut.jsonl.gz": "not gzip" }, /cut.jsonl.gz cannot be read/],
    [{ "a.yaml": ROUTE, "b.yaml": ROUTE }, /open one at a time/],
  ];
  for (const [files, message] of bad) {
    await drop(page, files);
    assert.match(await page.getByRole("alert").textContent(), message);
    assert.equal(await editorText(page), ROUTE);
  }
  await assertAccessible(page);
  await slide(page, "page enter", 0.9);
  await assertShows(page, replay(records, route.with({ page: { enter: 0.9 } })));
});

onPage("files are read as they are saved: from Windows, rotated, compressed and torn", async (page) => {
  const windows = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`);
  const files = {
    "mine.json": windows(ROUTE),
    "day-10.txt": windows(`\n${linesOf(records.slice(300))}{"t":"20`),
    "day-9.jsonl.gz": gzipSync(linesOf(records.slice(0, 300))),
  };
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "" })));
  await settled(page);
  await slide(page, "page exit", 0.3);
  await assertShows(page, replay(records, route.with({ page: { exit: 0.3 } })));
  assert.match(await page.locator(".notices").textContent(), /1 torn fragment.*line 302/);
});

onPage("text from a journal stays text", async (page) => {
  const markup = '<img src="x" onerror="console.error(1)">';
  const odd = records.slice(0, 9).map((record, at) => ({
    ...record,
    key: markup,
    t: markup,
    state: markup,
    outcome: [markup, "__proto__", "constructor"][at % 3],
  }));
  await drop(page, { "mine.yaml": ROUTE, [`${markup}.jsonl`]: linesOf(odd) });
  assert.equal(await page.locator(".changes b").first().textContent(), markup);
  assert.equal(await page.locator("main img").count(), 0);
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [9, 9]);
  await assertAccessible(page);
});

onPage("the result leaves as a call, a file or a link that has only the policy", async (page) => {
  await drop(page, FILES);
  await slide(page, "page enter", 0.85);
  const tuned = ROUTE.replace("0.8", "0.85");
  await press(page, "Copy .with()");
  assert.equal(await clipboard(page), ".with({ page: { enter: 0.85, exit: 0.6 } })");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.deepEqual([download.suggestedFilename(), readFileSync(await download.path(), "utf8")], ["mine.yaml", tuned]);

  await press(page, "Copy link");
  const link = await clipboard(page);
  assert(link.length < tuned.length * 1.5);
  const other = await visit(browser, link);
  assert.equal(await editorText(other.page), tuned);
  await drop(other.page, { "may.jsonl": FILES["may.jsonl"] });
  await assertShows(other.page, replay(records, loadAny(tuned).policy));
  assert.deepEqual(other.faults, []);
  await other.page.context().close();
});

onPage("a table lights its rules on live facts, lists its findings and replays its journal", async (page) => {
  await press(page, "Table");
  const table = loadAny(example("refunds.dmn.yaml")).policy;
  await assertShows(page, replay(parseJournal(example("refunds.jsonl")), table));
  const facts = { "claim.reason": "damaged", "order.days": "12", "claim.amount": "10", "order.total": "40" };
  for (const [name, text] of Object.entries(facts)) await page.getByLabel(name).fill(text);
  await page.getByText("(rule 2)").waitFor();
  assert.equal(await page.locator(".grid .matched th").textContent(), "2");
  const failed = table.explain({ claim: { reason: "damaged", amount: 10 }, order: { days: 12, total: 40 } }).rules;
  assert.deepEqual(
    await page.locator(".grid .failed").allTextContents(),
    failed.flatMap((rule) => rule.failed?.cell ?? []),
  );

  const loose = example("refunds.dmn.yaml")
    .replace("FIRST", "UNIQUE")
    .replace(/^default.*/m, "");
  await type(page, loose);
  const listed = await card(page, "Gaps and overlaps").textContent();
  const { findings } = loadAny(loose).policy.check();
  assert.deepEqual(
    [...new Set(findings.map(({ code }) => code))].filter((code) => ["gap", "overlap"].includes(code)).length,
    2,
  );
  for (const { message } of findings) assert(listed.includes(message), message);
});

onPage("a DMN model takes facts and replays too", async (page) => {
  const journal = memoryJournal();
  await recorder(loadDmn(DMN), { journal }).evaluate("Pay", { Staff: { monthly: 100 } });
  await drop(page, { "pay.jsonl": linesOf(journal.records) });
  assert.match(await page.locator(".notices").textContent(), /records of “Pay”. Open the policy file/);
  await drop(page, { "pay.dmn": DMN.replace("12 *", "13 *") });
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [1, 1]);
  await page.locator(".trial", { hasText: "1300" }).waitFor();
});

onPage("a supervisor shows its regimes and firings, and explains a step", async (page) => {
  await press(page, "Rules");
  const { policy } = loadAny(example("agent.yaml"), { supervisor: { defaultActions: false } });
  const expected = replay(parseJournal(example("agent.jsonl")), policy);
  await assertShows(page, expected);
  const run = policy.start();
  const firings = [...expected.results].flatMap(({ record }) => [run.step(record).fired ?? [], run.firedRules].flat());
  assert.equal(
    await page
      .getByRole("img", { name: /The regime at each/ })
      .locator("circle")
      .count(),
    firings.length,
  );
  assert.match(await card(page, "Why CRITICAL").textContent(), /firestrip error_rate is/);
});

onPage("rules and nets are followed across a restart", async (page) => {
  for (const [text, inputOf, firings] of [
    [RULES, (turn) => ({ regime: "NOMINAL", metrics: { retries: 9, errors: 0 }, now: turn * 25 }), 4],
    [`name: breaker\n${NET}`, (turn) => ({ errors: turn % 4 < 2 ? 0.9 : 0 }), 5],
  ]) {
    const [journal, { policy }] = [memoryJournal(), loadAny(text)];
    let run = policy.start();
    for (let turn = 0; turn < 10; turn++) {
      if (turn === 5) run = policy.start(run.state());
      await recorder(run, { journal, key: "tenant" }).step(inputOf(turn));
    }
    await drop(page, { "run.yaml": text, "run.jsonl": linesOf(journal.records) });
    assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 10]);
    assert.equal(
      await page
        .getByRole("img", { name: /The regime at each/ })
        .locator("circle")
        .count(),
      firings,
    );
  }
});

onPage("a million simulated decisions load with progress, and replay under a slider", async (page) => {
  await page.getByRole("button", { name: "Simulate 1M" }).click();
  await page.waitForFunction(() => document.querySelector("progress")?.value > 0);
  await settled(page);
  const [changed, n] = numbersIn(await page.locator("h1").textContent());
  assert(changed > 0 && n === 1e6);
  await slide(page, "page enter", 0.8);
  await slide(page, "page exit", 0.6);
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 1e6]);
});

onPage(
  "the parity page passes every fixture",
  async (page) => {
    const total = readdirSync(new URL("../../fixtures", import.meta.url), { recursive: true }).filter((name) =>
      name.endsWith(".json"),
    ).length;
    assert.equal(await page.locator("h1").textContent(), `${total} of ${total} files pass in this browser`);
    await assertAccessible(page);
  },
  { path: "parity.html" },
);

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1440],
  ["light", 360],
  ["dark", 360],
]) {
  onPage(
    `every view is accessible, ${colorScheme} and ${width} wide`,
    async (page) => {
      for (const view of ["Clauses", "Table", "Rules"]) {
        await press(page, view);
        await assertAccessible(page);
      }
    },
    { colorScheme, viewport: { width, height: 900 } },
  );
}

test("huncho play, from the installed package, opens the files that it is given", async (context) => {
  const folder = scratchFolder();
  const [policy, journal, labelsFile] = Object.entries(FILES).map(([name, text]) => {
    writeFileSync(join(folder, name), text.replace("enter: 0.8", "enter: 0.7"));
    return join(folder, name);
  });
  const command = spawn(process.execPath, [
    installedPackage().command,
    "play",
    policy,
    journal,
    "--labels",
    labelsFile,
  ]);
  context.after(() => command.kill());
  const [url] = await once(createInterface(command.stdout), "line");
  const { page, faults } = await visit(browser, url);
  await assertShows(page, replay(records, route.with({ page: { enter: 0.7 } })));
  assert.match(await page.locator(".sources").textContent(), /truth.jsonl 600 labels/);
  assert.deepEqual(faults, []);
});
