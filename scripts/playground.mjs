// Builds dist/www, a static site, from www/ and the built package.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { exampleFiles } from "../www/examples/journals.mjs";
import { root, runAside } from "./toolchain.mjs";

const site = join(root, "dist/www");

/** A module that lists each folder of fixtures/, with its runner and the text of its files. */
function fixturesModule() {
  const home = join(root, "fixtures");
  const folders = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const suites = folders.map(({ name }) => {
    const files = readdirSync(join(home, name)).filter((file) => file.endsWith(".json"));
    const texts = files.map((file) => ({ name: file, text: readFileSync(join(home, name, file), "utf8") }));
    const runner = JSON.stringify(`./tests/fixtures/${name}.js`);
    return `{ kind: ${JSON.stringify(name)}, run: require(${runner}).default, files: ${JSON.stringify(texts)} }`;
  });
  return { contents: `export default [${suites}];`, resolveDir: root };
}

/** Bundling drops the libraries' licences, which must travel with them. */
function licences({ inputs }) {
  const homes = Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const texts = [...new Set(homes)].sort().flatMap((home) =>
    readdirSync(join(root, home))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${home.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, home, name), "utf8")}`),
  );
  return texts.join(`\n${"-".repeat(80)}\n`);
}

rmSync(site, { recursive: true, force: true });
cpSync(join(root, "www/public"), site, { recursive: true });
mkdirSync(join(site, "examples"));
for (const [name, text] of Object.entries(await exampleFiles())) writeFileSync(join(site, "examples", name), text);

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    app: "www/app/main.tsx",
    engine: "www/engine/worker.ts",
    parity: "www/parity/main.tsx",
    "parity-worker": "www/parity/worker.ts",
    styles: "www/styles/index.css",
  },
  outdir: site,
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2025",
  loader: { ".woff2": "file" },
  logLevel: "warning",
  plugins: [
    {
      name: "fixtures",
      setup({ onResolve, onLoad }) {
        onResolve({ filter: /^virtual:fixtures$/ }, () => ({ path: "fixtures", namespace: "virtual" }));
        onLoad({ filter: /^fixtures$/, namespace: "virtual" }, fixturesModule);
      },
    },
  ],
});
writeFileSync(join(site, "licences.txt"), licences(metafile));
runAside("tsc", ["-p", "www"]);
