import { builtin } from "../builtins.js";
import { isMissing } from "../files.js";

const FILE_NAME = "policy.json";

export function workspacePath(app: string, root: string): string {
  return root ? builtin("node:path").join(root, `.${app}`, FILE_NAME) : "";
}

export function userPath(app: string): string {
  const { isAbsolute, join } = builtin("node:path");
  const { XDG_CONFIG_HOME = "", [process.platform === "win32" ? "USERPROFILE" : "HOME"]: home = "" } = process.env;
  if (isAbsolute(XDG_CONFIG_HOME)) return join(XDG_CONFIG_HOME, app, FILE_NAME);
  return isAbsolute(home) ? join(home, ".config", app, FILE_NAME) : "";
}

/** Where a write to `path` would land, with every link followed, even one to something that is not there yet. */
export function destinationOf(path: string): string {
  const fs = builtin("node:fs");
  const { basename, dirname, join, resolve } = builtin("node:path");
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error;
  }
  const folder = destinationOf(dirname(path));
  const entry = join(folder, basename(path));
  const isLink = fs.lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, fs.readlinkSync(entry))) : entry;
}

export function isInside(folder: string, path: string): boolean {
  const { isAbsolute, relative, sep } = builtin("node:path");
  const steps = relative(folder, path);
  return steps !== "" && steps.split(sep)[0] !== ".." && !isAbsolute(steps);
}
