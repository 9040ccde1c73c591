// The one way into the wasm. Importing this starts it, so there is nothing for a user to initialise.
import module from "#wasm-module";
import { errorFromCore } from "../errors.js";
import * as wasm from "../generated/huncho.js";

/** @internal The instance's own exports. Calls that pass only numbers are faster through these than by the glue. */
export const raw: wasm.InitOutput = wasm.initSync({ module });

wasm.setErrorFactory(errorFromCore);

// As one namespace, the bundle would build an object of getters at start-up, and go through it on every call.
export * from "../generated/huncho.js";
