// Scratch space in wasm memory, shared by every caller. Fill it and call the export at once: a user's callback or
// getter that runs in between may use the slots itself, or grow the memory, which empties every view of it.
import * as wasm from "./index.js";
import { raw } from "./index.js";

let numbers = new Float64Array(0);
let bytes = new Uint8Array(0);

/** At least `count` number slots. */
export function numberSlots(count: number): Float64Array {
  if (numbers.length <= count) {
    const length = count + 64;
    const address = wasm.reserveNumbers(length);
    numbers = new Float64Array(raw.memory.buffer, address, length);
  }
  return numbers;
}

/** At least `count` byte slots. */
export function byteSlots(count: number): Uint8Array {
  if (bytes.length <= count) {
    const length = count + 4096;
    const address = wasm.reserveBytes(length);
    bytes = new Uint8Array(raw.memory.buffer, address, length);
  }
  return bytes;
}

/** Copies `source` to the start of the byte slots, and gives how many it fills. */
export function sendBytes(source: Uint8Array): number {
  byteSlots(source.length).set(source);
  return source.length;
}
