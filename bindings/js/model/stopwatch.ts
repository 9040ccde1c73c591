// Node loads `performance` at its first use, which a short process notices.
const now = (): number =>
  globalThis.process?.hrtime?.bigint ? Number(process.hrtime.bigint()) / 1e6 : performance.now();

/** Starts timing. The result gives the whole milliseconds so far. */
export function stopwatch(): () => number {
  const start = now();
  return () => Math.round(now() - start);
}
