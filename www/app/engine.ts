import { wrap } from "comlink";
import type { Workspace } from "../engine/workspace.js";
import { problem } from "./state.js";

const worker = new Worker(new URL("engine.js", import.meta.url), { type: "module" });
worker.addEventListener("error", () => {
  problem.value = "The engine could not start. It needs a browser with WebAssembly SIMD and module workers.";
});

/** All work on policies and journals happens in the worker, so the page never waits. */
export const engine = wrap<Workspace>(worker);
