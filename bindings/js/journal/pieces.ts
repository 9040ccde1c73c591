import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { flush } from "./append.js";

/** Small enough that a piece is still in the processor's cache when it is scanned. */
export const PIECE_BYTES = 1 << 18;
/** Reading on another thread costs a copy and a wait, so only one piece in this many is. That lets other work run. */
const PIECES_A_TURN = 16;

/**
 * Gives `take` the file as it is at the call, a piece at a time. A piece holds only until `take` returns.
 * Most pieces are read straight into what `space` gives, which need only hold as long.
 * @internal
 */
export async function readInPieces(
  path: string,
  take: (piece: Buffer) => void,
  space?: (bytes: number) => Uint8Array,
): Promise<void> {
  const fs = builtin("node:fs");
  flush(path);
  const fd = fs.openSync(path, "r");
  try {
    const stats = fs.fstatSync(fd);
    if (stats.isDirectory()) throw new ConfigError(`${path} is a folder; name the files in it`);
    const isFile = stats.isFile();
    let left = isFile ? stats.size : Number.POSITIVE_INFINITY;
    const own = Buffer.allocUnsafeSlow(Math.min(left, PIECE_BYTES));
    for (let count = 1; left > 0; count++) {
      const most = Math.min(left, PIECE_BYTES);
      const waits = !isFile || count % PIECES_A_TURN === 0;
      const into = waits || !space ? own : space(most);
      const length = waits
        ? await new Promise<number>((resolve, reject) => {
            fs.read(fd, into, 0, most, null, (error, length) => (error ? reject(error) : resolve(length)));
          })
        : fs.readSync(fd, into, 0, most, null);
      if (length === 0) break;
      left -= length;
      take(Buffer.from(into.buffer, into.byteOffset, length));
    }
  } finally {
    fs.closeSync(fd);
  }
}
