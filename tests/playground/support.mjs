import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { onPath, root } from "../../scripts/toolchain.mjs";

/** `serve`, which is no export of the package. It finds the site from where it is, so it is built inside the package. */
export async function importServe() {
  const outfile = join(root, `target/playground/play-${process.pid}.mjs`);
  buildSync({
    entryPoints: [join(root, "bindings/js/cli/server.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
  });
  const { serve } = await import(pathToFileURL(outfile));
  rmSync(outfile);
  return serve;
}

export const example = (name) => readFileSync(join(root, "dist/www/examples", name), "utf8");

export function launch() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: ["--disable-quic"],
  });
}

/** Resolves once the page has nothing left to work out. */
export async function settled(page) {
  for (let turn = 0; turn < 2; turn++) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.waitForSelector('main[aria-busy="false"]', { timeout: 180_000 });
  }
}

/** Opens `url`. `faults` gathers console errors, and requests to any other origin. */
export async function visit(browser, url, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, permissions, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin || request.method() !== "GET") faults.push(request.url());
  });
  await page.goto(url);
  await settled(page);
  return { page, faults };
}

/** Drops files, given as `{ name: text }`, as a person would. */
export async function drop(page, files, target = "main") {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  for (const type of ["dragover", "drop"]) await page.dispatchEvent(target, type, { dataTransfer });
  await settled(page);
}

export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).first().click();
  await settled(page);
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id}: ${target}: ${failureSummary}`),
    ),
    [],
  );
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}
