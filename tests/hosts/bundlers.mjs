import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { createServer, preview } from "vite";
import { fail, onPath } from "../../scripts/toolchain.mjs";
import { scratchFolder } from "../support/scratch.mjs";
import { installedPackage } from "../support/tarball.mjs";
import { assertAsShown, printed, saveExample, tool } from "./support.mjs";

const { folder } = installedPackage();
saveExample(folder);

const savePage = (home, script) =>
  writeFileSync(
    join(home, "index.html"),
    `<link rel="icon" href="data:,"><script type="module" src="${script}"></script>`,
  );
savePage(folder, "./example.mjs");

const executablePath = onPath("chromium", "chromium-browser", "google-chrome") ?? fail("Put Chromium on PATH.");
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

async function assertPageRuns(server) {
  const page = await browser.newPage();
  try {
    const logged = Promise.race([
      page.waitForEvent("console", { predicate: (message) => message.type() === "log", timeout: 120_000 }),
      new Promise((_, reject) => page.on("pageerror", reject)),
    ]);
    const [message] = await Promise.all([logged, page.goto(server.resolvedUrls.local[0], { timeout: 120_000 })]);
    assertAsShown(message.text());
  } finally {
    await page.close();
    await server.close();
  }
}

/** Runs a bundler with its output far from node_modules, so that a bundle cannot lean on the package's files. */
function bundled(commandFor) {
  const out = scratchFolder();
  const [name, ...args] = commandFor(out).split(" ");
  printed(folder, tool(name), ...args);
  return out;
}

const FOR_BROWSERS = {
  Vite: (out) => `vite build --outDir ${out}`,
  esbuild: (out) => `esbuild example.mjs --bundle --outfile=${out}/main.js`,
  webpack: (out) => `webpack ./example.mjs --output-path ${out}`,
};

for (const [name, commandFor] of Object.entries(FOR_BROWSERS)) {
  test(`Chromium runs what ${name} bundles`, async () => {
    const outDir = bundled(commandFor);
    if (name !== "Vite") savePage(outDir, "./main.js");
    await assertPageRuns(await preview({ root: folder, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } }));
  });
}

test("Chromium runs what Vite's dev server serves", async () => {
  const server = await createServer({ root: folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
  await assertPageRuns(await server.listen());
});

const esbuild = "esbuild example.mjs --bundle --platform=node";
const FOR_NODE = {
  "esbuild, as ESM": ["main.mjs", (out) => `${esbuild} --format=esm --outfile=${out}/main.mjs`],
  "esbuild, as CommonJS": ["main.cjs", (out) => `${esbuild} --outfile=${out}/main.cjs`],
  "esbuild, from CommonJS": [
    "main.cjs",
    (out) => `esbuild example.cjs --bundle --platform=node --outfile=${out}/main.cjs`,
  ],
  "esbuild, with conditions of its own": ["main.cjs", (out) => `${esbuild} --conditions=own --outfile=${out}/main.cjs`],
  webpack: ["main.js", (out) => `webpack ./example.mjs --target node --output-path ${out}`],
  Bun: ["main.mjs", (out) => `bun build example.mjs --target=node --outfile=${out}/main.mjs`],
};

for (const [name, [file, commandFor]] of Object.entries(FOR_NODE)) {
  test(`Node runs a bundle by ${name}`, () => assertAsShown(printed(bundled(commandFor), process.execPath, file)));
}
