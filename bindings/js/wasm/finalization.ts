// The build puts this in place of the global in the generated glue, which makes a registry for each class at import.
// Temporal's workflow sandbox throws there. Without finalizers, wasm memory is freed by `Symbol.dispose` only.

type Registry = Pick<FinalizationRegistry<number>, "register" | "unregister">;

function TolerantRegistry(cleanUp: (held: number) => void): Registry {
  try {
    return new globalThis.FinalizationRegistry(cleanUp);
  } catch {
    return { register: () => undefined, unregister: () => false };
  }
}

export { TolerantRegistry as FinalizationRegistry };
