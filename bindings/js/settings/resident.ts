// Finalizers do not run inside a synchronous loop, so wasm memory cannot be left to them. JavaScript owns each schema
// and resolver as text. Only the latest have a handle in wasm; an older one makes its own again when it is next used.

/** How much text may have a handle at once, in characters. */
const BUDGET = 4 << 20;
/** What a handle counts for besides its text. */
const OVERHEAD = 2048;

interface Freeable {
  free(): void;
}

const residents = new Set<Resident<Freeable>>();
let used = 0;

/** A handle in wasm memory that may be freed at any time and is made again from its text. */
export class Resident<Handle extends Freeable> {
  readonly #open: (text: string) => Handle;
  #text: string;
  #handle: Handle | undefined;

  constructor(text: string, open: (text: string) => Handle) {
    this.#open = open;
    this.#text = text;
    this.#admit(open(text));
  }

  /** Use it at once: making any other handle may free this one. */
  get handle(): Handle {
    return this.#handle ?? this.#admit(this.#open(this.#text));
  }

  /** Records the text that gives the handle as it now is. */
  remember(text: string): void {
    if (this.#handle) used += text.length - this.#text.length;
    this.#text = text;
    this.#makeRoom();
  }

  #admit(handle: Handle): Handle {
    this.#handle = handle;
    residents.add(this);
    used += this.#text.length + OVERHEAD;
    this.#makeRoom();
    return handle;
  }

  /** Frees the older half at a time, as finding the oldest of a Set that was deleted from is not free. */
  #makeRoom(): void {
    if (used <= BUDGET) return;
    for (const oldest of residents) {
      if (used <= BUDGET / 2) break;
      if (oldest !== this) oldest.#evict();
    }
  }

  #evict(): void {
    residents.delete(this);
    used -= this.#text.length + OVERHEAD;
    this.#handle?.free();
    this.#handle = undefined;
  }
}
