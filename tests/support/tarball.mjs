import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./scratch.mjs";

const root = join(import.meta.dirname, "../..");

function npm(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync("npm", args, { cwd, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stdout;
}

/** A copy is packed, without its scripts: npm runs `prepare` for any folder that it packs, which would rebuild. */
function pack() {
  const [copy, { scripts: _, ...manifest }] = [scratchFolder(), JSON.parse(readFileSync(join(root, "package.json")))];
  for (const name of [...manifest.files, "LICENSE"]) cpSync(join(root, name), join(copy, name), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest, null, 2));
  return join(copy, npm(copy, "pack", "--silent").trim());
}

let installed;

/**
 * The built package, packed and installed into a new project, once for each process.
 * Gives the project's `folder`, the package's `home` in it, its `command` and the `tarball`.
 */
export function installedPackage() {
  if (installed) return installed;
  const [tarball, folder] = [pack(), scratchFolder()];
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "app", private: true, type: "module" }));
  npm(folder, "install", "--offline", "--no-audit", "--no-fund", tarball);
  const modules = join(folder, "node_modules");
  installed = { folder, home: join(modules, "huncho-wasm"), command: join(modules, ".bin/huncho"), tarball };
  return installed;
}
