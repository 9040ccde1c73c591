// Opening files: good, bad, and as they are really saved.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { loadAny, memoryJournal, recorder, replay } from "huncho-wasm";
import { linesOf, NET, ROUTE, RULES } from "../record/support.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { installedPackage } from "../support/tarball.mjs";
import {
  assertShows,
  browser,
  card,
  editorText,
  FILES,
  labels,
  numbersIn,
  onPage,
  records,
  route,
  slide,
  type,
} from "./page.mjs";
import { assertAccessible, drop, press, settled, visit } from "./support.mjs";

onPage("a policy that was typed in stays when a journal is opened", async (page) => {
  const typed = ROUTE.replace("0.8", "0.95");
  await type(page, typed);
  await drop(page, { "may.jsonl": FILES["may.jsonl"] });
  assert.equal(await editorText(page), typed);
  await assertShows(page, replay(records, loadAny(typed).policy));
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
