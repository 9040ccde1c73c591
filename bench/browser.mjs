// Times rows in headless Chromium: `npm run bench:browser -- [FILE|ROW...]`. A row that needs Node is left out, and so
// is a peer that does.
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launch } from "../tests/playground/support.mjs";
import { chooseRows } from "./support/choose.mjs";

const NEEDS_NODE = "this needs Node";
const REFUSE = `function refuse() { throw new Error("${NEEDS_NODE}"); }`;
const STAND_INS = [
  [/^node:|\/scratch\.mjs$/, `${REFUSE} module.exports = Object.create(new Proxy({}, { get: () => refuse }));`],
  [/zen-engine$/, `${REFUSE} export class ZenEngine { createDecision() { return { evaluate: refuse }; } }`],
];

/** @type {import("esbuild").Plugin} */
const withoutNode = {
  name: "without-node",
  setup({ onResolve, onLoad }) {
    for (const [filter, pluginData] of STAND_INS)
      onResolve({ filter }, ({ path }) => ({ path: path.replace(".mjs", ""), namespace: "stand-in", pluginData }));
    onLoad({ filter: /./, namespace: "stand-in" }, ({ pluginData }) => ({ contents: pluginData }));
  },
};

/** A script that gives the page the rows of one file, and the means to time them. */
async function bundle(url) {
  const contents = `export { default as rows } from ${JSON.stringify(fileURLToPath(url))}; export * from "./race.mjs";`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL("support", import.meta.url)) };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false, plugins: [withoutNode] });
  return outputFiles[0].text;
}

async function timeInPage([name, needsNode]) {
  const { rows, race, report } = await import("/rows.js");
  const unlessNode = (error) =>
    [needsNode, "Buffer is not defined"].includes(error.message) ? undefined : Promise.reject(error);
  const assertSame = (ours, theirs, message) => {
    if (JSON.stringify(ours) !== JSON.stringify(theirs)) throw new Error(`${name}: ${message}`);
  };
  const row = await (async () => rows[name]())().catch(unlessNode);
  const timed = (changes) => race({ budgetMs: 500, ...row, ...changes }, assertSame).catch(unlessNode);
  const times = row && ((await timed()) ?? (await timed({ theirs: undefined })));
  return times && report(name, times, row);
}

const rows = await chooseRows(process.argv.slice(2), ["api"]);
let script;
// An isolated page gets a clock that is finer than 0.1 ms.
const isolation = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
const server = createServer(({ url }, response) => {
  const [type, body] = url === "/rows.js" ? ["text/javascript", script] : ["text/html", "<!doctype html>"];
  response.writeHead(200, { "content-type": type, ...isolation }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await launch();
try {
  const [page, left] = [await browser.newPage(), []];
  for (const [index, { name, url }] of rows.entries()) {
    if (url !== rows[index - 1]?.url) {
      script = await bundle(url);
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
    }
    const line = await page.evaluate(timeInPage, [name, NEEDS_NODE]);
    if (line) console.log(line);
    else left.push(name);
  }
  console.log(`\nChromium ${browser.version()}.${left.length > 0 ? ` These need Node: ${left.join(", ")}` : ""}`);
} finally {
  await browser.close();
  server.close();
}
