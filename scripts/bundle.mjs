// Writes the JavaScript in dist/: an entry for each file in entries/, the command, and a wasm loader for each host.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { build } from "esbuild";
import { minify } from "terser";
import { root } from "./toolchain.mjs";

const source = join(root, "bindings/js");
const dist = join(root, "dist");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const shared = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  target: "es2025",
  outdir: dist,
  logLevel: "warning",
};

/**
 * esbuild makes a chunk for each set of entries that share code, and each file costs Node time at start-up.
 * When every entry imports the root, there is one chunk. Each names the wasm's loader too, so Node reads both at once.
 * @type {import("esbuild").Plugin}
 */
const oneChunk = {
  name: "one-chunk",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(entries|cli)\// }, ({ path }) => ({ path, namespace: "entry" }));
    onLoad({ filter: /./, namespace: "entry" }, ({ path }) => ({
      contents: `${path.startsWith("cli/") ? "#!/usr/bin/env node\n" : ""}import "#wasm-module"; import "./entries/index.js"; export * from "./${path}";`,
      resolveDir: source,
    }));
  },
};

const entries = readdirSync(join(source, "entries")).map((name) => ({ in: `entries/${name}`, out: parse(name).name }));
const { metafile } = await build({
  ...shared,
  metafile: true,
  // The command shares the entries' chunk, so a module that it imports runs on the same wasm instance.
  entryPoints: [...entries, { in: "cli/main.ts", out: "huncho" }],
  platform: "neutral",
  splitting: true,
  packages: "external",
  external: ["#wasm-module"],
  define: { PACKAGE_VERSION: JSON.stringify(version) },
  inject: [join(source, "wasm/finalization.ts"), join(source, "wasm/dispose.ts")],
  plugins: [oneChunk],
  // As a literal, a pattern with \p loads Unicode tables when the file is parsed, whether or not it is ever used.
  supported: { "regexp-unicode-property-escapes": false },
});

// Every process parses the chunk, and a short one sooner. Classes and exports keep their names, which stack traces show.
const [name, { exports }] = Object.entries(metafile.outputs).find(([path]) => parse(path).name.startsWith("chunk-"));
const chunk = join(root, name);
const readable = readFileSync(chunk, "utf8");
const reserved = [...exports, ...readable.match(/(?<=\bclass )\w+|\w+(?= = class\b)/g)];
const format = { ascii_only: true, max_line_len: 120, preserve_annotations: true };
writeFileSync(chunk, (await minify(readable, { module: true, compress: false, mangle: { reserved }, format })).code);

// Bundlers lose files that are read from disk, so they get the wasm inline. Node has a faster way to decode it.
for (const platform of ["node", "neutral"]) {
  const entryPoints = { [`module-inline-${platform}`]: join(source, "wasm/module-inline.js") };
  await build({ ...shared, entryPoints, platform, loader: { ".wasm": "binary" } });
}
for (const name of ["module-file.js", "module-compiled.js"]) cpSync(join(source, "wasm", name), join(dist, name));
cpSync(join(source, "generated/huncho_bg.wasm"), join(dist, "huncho.wasm"));
