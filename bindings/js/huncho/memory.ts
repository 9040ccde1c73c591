import * as wasm from "../wasm/index.js";
import { byteSlots } from "../wasm/slots.js";

/** As UTF-16, because UTF-8 would give two keys that differ in half a surrogate pair the same memory. */
function send(key: string): number {
  const slots = byteSlots(key.length * 2);
  for (let index = 0; index < key.length; index++) {
    const unit = key.charCodeAt(index);
    slots[index * 2] = unit;
    slots[index * 2 + 1] = unit >> 8;
  }
  return key.length * 2;
}

/** The core's memory, made at the first store so that a huncho that never decides holds no wasm memory. */
export class Memory {
  readonly #capacity: number | undefined;
  #core: wasm.Memory | undefined;

  constructor(capacity: number | undefined) {
    this.#capacity = capacity;
  }

  /** The place in the policy of the key's last outcome, or -1. */
  recall(key: string): number {
    return this.#core ? this.#core.recall(send(key)) : -1;
  }

  store(key: string, outcome: number): void {
    this.#core ??= new wasm.Memory(this.#capacity);
    this.#core.store(send(key), outcome);
  }
}
