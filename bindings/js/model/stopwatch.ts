// Node loads `performance` at its first use, which a short process notices.
const nanoseconds: (() => bigint) | undefined = globalThis.process?.hrtime?.bigint;
const now = (): number => (nanoseconds ? Number(nanoseconds()) / 1e6 : performance.now());

/** Starts timing. The result gives the whole milliseconds so far. */
export function stopwatch(): () => number {
  const start = now();
  return () => Math.round(now() - start);
}
