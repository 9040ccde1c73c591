import { asKey } from "./values.js";

/** With more keys than this, an object is a hash table, which is slow to walk. */
const MOST_KEYS_WALKED = 128;

/**
 * Finds some names among the keys of objects that are mostly alike. A `for…in` over them is several times faster
 * than looking each name up, unless most keys are not wanted. Each caller keeps its own loop, as the engine tunes a
 * loop to the values that it has seen.
 * @internal
 */
export class KeyWalk {
  readonly names: readonly string[];
  readonly #positions: ReadonlyMap<string, number>;
  readonly #mostKeys: number;
  /** The keys of the last object that was walked, and the position of each among the names, or -1. */
  readonly #lastKeys: string[] = [];
  readonly #lastPositions: number[] = [];

  constructor(names: readonly string[]) {
    this.names = names.map(asKey);
    this.#positions = new Map(this.names.map((name, position) => [name, position]));
    this.#mostKeys = Math.min(MOST_KEYS_WALKED, 4 * names.length + 4);
  }

  /** False from the first object on that had too many keys, and for bytes, which have a key each. */
  suits(object: object): boolean {
    return this.#lastKeys.length <= this.#mostKeys && !ArrayBuffer.isView(object);
  }

  /** The position among the names of `key`, which is the walk's `at`th, or -1. */
  positionOf(key: string, at: number): number {
    const lastKeys = this.#lastKeys;
    return at < lastKeys.length && lastKeys[at] === key ? (this.#lastPositions[at] as number) : this.#learn(key, at);
  }

  #learn(key: string, at: number): number {
    const position = this.#positions.get(key) ?? -1;
    if (at <= this.#mostKeys) {
      this.#lastKeys[at] = key;
      this.#lastPositions[at] = position;
    }
    return position;
  }
}
