// Sliders, typing, the heat map and the ways to take a result away.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { loadAny, parseJournal, parseLabels, replay, sweep } from "huncho-wasm";
import { linesOf, ROUTE } from "../record/support.mjs";
import {
  assertShows,
  browser,
  card,
  clipboard,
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
import { assertAccessible, drop, example, press, settled, visit } from "./support.mjs";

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
