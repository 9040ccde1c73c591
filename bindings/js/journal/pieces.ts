import { builtin } from "../builtins.js";
import { ConfigError } from "../errors.js";
import { described } from "../values.js";
import { flush } from "./append.js";

const PIECE_BYTES = 1 << 20;

export type Path = string | URL;

export function absolute(path: Path): string {
  if (path instanceof URL) return builtin("node:url").fileURLToPath(path);
  if (typeof path !== "string" || path === "")
    throw new ConfigError(`the path is ${path === "" ? "empty" : described(path)}; give a file's path`);
  return builtin("node:path").resolve(path);
}

export const isMissing = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "ENOENT";

/**
 * Gives `take` the file as it is at the call, a piece at a time, while the next piece is being read.
 * A piece holds only until `take` returns.
 * @internal
 */
export async function readInPieces(path: string, take: (piece: Buffer) => void): Promise<void> {
  const fs = builtin("node:fs");
  flush(path);
  const fd = fs.openSync(path, "r");
  let reading: Promise<Buffer> | undefined;
  try {
    const stats = fs.fstatSync(fd);
    if (stats.isDirectory()) throw new ConfigError(`${path} is a folder; name the files in it`);
    let left = stats.isFile() ? stats.size : Number.POSITIVE_INFINITY;
    const read = (buffer: Buffer): Promise<Buffer> =>
      new Promise((resolve, reject) => {
        fs.read(fd, buffer, 0, Math.min(left, buffer.length), null, (error, length) =>
          error ? reject(error) : resolve(buffer.subarray(0, length)),
        );
      });
    let [current, spare] = [0, 1].map(() => Buffer.allocUnsafeSlow(Math.min(left + 1, PIECE_BYTES))) as [
      Buffer,
      Buffer,
    ];
    for (let piece = await read(current); piece.length > 0; piece = await reading) {
      left -= piece.length;
      [current, spare] = [spare, current];
      reading = read(current);
      take(piece);
    }
  } finally {
    await reading?.catch(() => undefined);
    fs.closeSync(fd);
  }
}
