// Watches the wasm instance from outside. Import this before the package.
let instance;

export const seen = {
  /** Exceptions that unwound wasm frames. Each one leaks the frames' stack space, memory and borrows. */
  unwinds: 0,
  /** Objects that hold wasm memory and have not been freed. */
  handles: 0,
  get bytes() {
    return instance.exports.memory.buffer.byteLength;
  },
};

const counting =
  (imported) =>
  (...args) => {
    try {
      return imported(...args);
    } catch (error) {
      seen.unwinds++;
      throw error;
    }
  };

const mapped = (object, change) => Object.fromEntries(Object.entries(object).map(([key, it]) => [key, change(it)]));

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(
      module,
      mapped(imports, (space) => mapped(space, (it) => (typeof it === "function" ? counting(it) : it))),
    );
    instance = this;
  }
};

// It never finalizes, as none does within a synchronous loop.
globalThis.FinalizationRegistry = class {
  register() {
    seen.handles++;
  }
  unregister() {
    seen.handles--;
  }
};

/** Takes all of wasm's 4 GiB but `left` bytes away from the allocator. Untouched, it costs nothing. */
export const fillMemory = (left) => instance.exports.memory.grow((2 ** 32 - left - seen.bytes) / 65_536);
