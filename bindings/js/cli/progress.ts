const FIRST_AFTER_MS = 300;
const EVERY_MS = 100;
const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[K";

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

/** Runs `work`, with a bar on the terminal if it takes a while. `total` is unknown for a stream. */
export async function withProgress<T>(
  total: number | undefined,
  work: (onProgress: (bytes: number) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return work(() => undefined);
  const start = performance.now();
  let [due, isShown] = [start + FIRST_AFTER_MS, false];
  try {
    return await work((bytes) => {
      const now = performance.now();
      if (now < due) return;
      [due, isShown] = [now + EVERY_MS, true];
      const share = Math.min(bytes / (total ?? Number.POSITIVE_INFINITY), 1);
      const cells = "#".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, ".");
      const bar = total === undefined ? "read" : `[${cells}] ${Math.floor(share * 100)}% `;
      const line = `${bar} ${megabytes(bytes)}, ${megabytes((bytes * 1000) / (now - start))}/s`;
      stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    });
  } finally {
    if (isShown) stderr.write(CLEAR_LINE);
  }
}
