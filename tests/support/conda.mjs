import { existsSync } from "node:fs";
import { join } from "node:path";
import { cacheOf, fail, onPath, runAside } from "../../scripts/toolchain.mjs";

/** Installs packages from conda-forge in `prefix`. */
export function installFromCondaForge(prefix, packages) {
  const conda = onPath("micromamba", "mamba", "conda");
  if (!conda) fail(`These tests install ${packages.join(", ")} from conda-forge, and need micromamba on PATH.`);
  runAside(conda, ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages]);
}

/** The path of a program in a conda-forge package, which is installed once, outside the checkout. */
export function condaProgram(spec, name) {
  const prefix = join(cacheOf("programs"), spec.replace("=", "-"));
  const path = join(prefix, "bin", name);
  if (!existsSync(path)) installFromCondaForge(prefix, [spec]);
  return path;
}
