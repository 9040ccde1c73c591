// Drives the built playground in Chromium, and checks what it shows against the package on Node.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { loadAny } from "huncho-wasm";
import { linesOf, ROUTE, routed } from "../record/support.mjs";
import { seeded } from "../support/random.mjs";
import { importServe, launch, settled, visit } from "./support.mjs";

const serve = await importServe();
export const [server, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([browser.close(), server.close()]));

const random = seeded(9);
export const records = await routed(Array.from({ length: 600 }, () => [`T-${random.below(40)}`, random()]));
export const labels = records.map(({ id, t, answers }) => ({
  id,
  t,
  truth: answers.urgent.noul + random() * 0.4 > 0.85,
}));
export const route = loadAny(ROUTE).huncho;
export const FILES = { "mine.yaml": ROUTE, "may.jsonl": linesOf(records), "truth.jsonl": linesOf(labels) };

/** A test on a page of its own, which must end with no console error and no request to another origin. */
export function onPage(name, run, { path = "", ...options } = {}) {
  test(name, async () => {
    const { page, faults } = await visit(browser, server.url + path, options);
    await run(page);
    await page.context().close();
    assert.deepEqual(faults, []);
  });
}

export const numbersIn = (text) => text.match(/\d[\d,]*/g).map((digits) => Number(digits.replaceAll(",", "")));
export const card = (page, name) => page.getByRole("region", { name });
export const editorText = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

export async function slide(page, name, to) {
  await page.getByRole("slider", { name }).fill(String(to));
  await settled(page);
}

export async function type(page, text) {
  await page.getByRole("textbox", { name: "Policy file" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await settled(page);
}

export async function assertShows(page, { n, changed, flaps, transitions, outcomes }) {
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
