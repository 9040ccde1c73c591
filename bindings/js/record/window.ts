import type { Reread } from "../journal/frame.js";

const NEWLINE = 10;

/** The piece at hand, and before it the start of the line that runs into it. */
export class Window {
  #carried: Uint8Array[] = [];
  #piece: Uint8Array = new Uint8Array(0);
  #pieceOffset = 0;

  readonly reread: Reread = ({ offset, length }) => {
    const start = offset - this.#pieceOffset;
    if (start >= 0) return this.#piece.subarray(start, start + length);
    const joined = Buffer.concat([...this.#carried, this.#piece.subarray(0, Math.max(start + length, 0))]);
    return joined.subarray(joined.length - Math.max(length, -start)).subarray(0, length);
  };

  show(piece: Uint8Array): void {
    this.#piece = piece;
  }

  /** The piece is about to be overwritten. */
  pass(): void {
    const lineStart = this.#piece.lastIndexOf(NEWLINE) + 1;
    if (lineStart > 0) this.#carried = [];
    this.#carried.push(new Uint8Array(this.#piece.subarray(lineStart)));
    this.#pieceOffset += this.#piece.length;
    this.#piece = new Uint8Array(0);
  }
}
