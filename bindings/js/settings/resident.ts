// Finalizers do not run inside a synchronous loop, so wasm memory cannot be left to them. JavaScript owns the data of
// each schema and resolver. Only the latest have a handle in wasm; an older one makes its own again when next used.

/** About how many bytes of data may have a handle at once. */
const BUDGET = 4 << 20;
/** What a handle counts for besides its data. */
const OVERHEAD = 512;

interface Freeable {
  free(): void;
}

const residents = new Set<Resident<Freeable>>();
let used = 0;

/** A handle in wasm memory that may be freed at any time, and is then opened again. */
export class Resident<Handle extends Freeable> {
  readonly #open: () => Handle;
  readonly #size: number;
  #handle: Handle | undefined;
  #isSpared = false;

  constructor(size: number, open: () => Handle, handle = open()) {
    this.#open = open;
    this.#size = size + OVERHEAD;
    this.#admit(handle);
  }

  /** Use it at once: making any other handle may free this one. Getting it may use the slots. */
  get handle(): Handle {
    return this.#handle ?? this.#admit(this.#open());
  }

  /** Lets it stay through the next round of freeing. */
  spare(): void {
    this.#isSpared = true;
  }

  evict(): void {
    if (residents.delete(this)) used -= this.#size;
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** Frees the older half at a time, as finding the oldest of a Set that was deleted from is not free. */
  #admit(handle: Handle): Handle {
    this.#handle = handle;
    used += this.#size;
    if (used > BUDGET) {
      for (const oldest of residents) {
        if (used <= BUDGET / 2) break;
        if (!oldest.#isSpared) oldest.evict();
        oldest.#isSpared = false;
      }
    }
    residents.add(this);
    return handle;
  }
}
