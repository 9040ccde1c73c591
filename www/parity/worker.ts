import suites from "virtual:fixtures";
import * as lib from "huncho-wasm";
import { messageOf } from "../engine/faults.js";

export interface Report {
  readonly version: string;
  readonly total: number;
  readonly results: readonly { readonly kind: string; readonly name: string; readonly failure?: string }[];
}

async function runAll(): Promise<void> {
  const total = suites.reduce((sum, { files }) => sum + files.length, 0);
  const results: Report["results"][number][] = [];
  for (const { kind, run, files } of suites) {
    for (const { name, text } of files) {
      try {
        await run(lib, JSON.parse(text));
        results.push({ kind, name });
      } catch (error) {
        results.push({ kind, name, failure: messageOf(error) });
      }
    }
    postMessage({ version: lib.VERSION, total, results } satisfies Report);
  }
}

void runAll();
