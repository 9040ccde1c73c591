import { raw } from "../wasm/index.js";

/** A row of the batch that a feed holds, read where it lies in wasm memory. */
export class BatchRow {
  declare cells: Float64Array;
  at = 0;
  #address = 0;
  #length: number;

  constructor(
    readonly stride: number,
    width: number,
    address: number,
  ) {
    this.#length = width * stride;
    this.moveTo(address);
  }

  moveTo(address: number): void {
    this.#address = address;
    this.renew();
  }

  renew(): Float64Array {
    this.cells = new Float64Array(raw.memory.buffer, this.#address, this.#length);
    return this.cells;
  }

  /** Answers that a selector has kept then give NaN, and not whatever comes to lie there. */
  close(): void {
    this.#length = 0;
    this.renew();
  }
}
