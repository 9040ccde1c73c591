// What holds for the whole site: parity with the fixtures, and accessibility.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { onPage } from "./page.mjs";
import { assertAccessible, press } from "./support.mjs";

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
