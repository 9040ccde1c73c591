import { mkdtempDisposableSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const home = mkdtempDisposableSync(join(tmpdir(), "huncho-"));
process.on("exit", home.remove);

/** A new empty folder, removed when the process ends. */
export const scratchFolder = () => mkdtempSync(join(home.path, "case-"));
