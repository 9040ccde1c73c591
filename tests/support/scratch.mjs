import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const home = mkdtempSync(join(tmpdir(), "huncho-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

/** A new empty folder, removed when the process ends. */
export const scratchFolder = () => mkdtempSync(join(home, "case-"));
