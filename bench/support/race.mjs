// Times rows, on any host. Each file in rows/ exports `{ [row]: setUp }`. A set-up gives `{ n, ours, theirs?, peer? }`:
// the number of items, and a function for each side that works through them and returns a result, which must be the
// same for both. It may also give `budgetMs`, the time after which it gets no more than the fewest turns, and the
// `size` of an item, by which its time is also shown divided.
const MOST_TURNS = 15;
const FEWEST_TURNS = 4;

/** Median nanoseconds an item for each side. The sides take turns, and the first half of the turns is a warm-up. */
export async function race({ n, ours, theirs, budgetMs = 4000 }, assertSame) {
  const sides = (theirs ? [ours, theirs] : [ours]).map((run) => ({ run, times: [] }));
  const deadline = performance.now() + budgetMs;
  for (let turn = 0; turn < FEWEST_TURNS || (turn < MOST_TURNS && performance.now() < deadline); turn++) {
    const results = [];
    for (const { run, times } of sides) {
      const start = performance.now();
      results.push(await run());
      times.push(((performance.now() - start) * 1e6) / n);
    }
    if (theirs) assertSame(...results, "the two sides disagree");
  }
  return sides.map(({ times }) => times.slice(times.length >> 1).sort((a, b) => a - b)[times.length >> 2]);
}

function shown(ns) {
  if (ns >= 1e7) return `${Math.round(ns / 1e6).toLocaleString("en")} ms`;
  return `${ns.toLocaleString("en", { maximumFractionDigits: ns < 10 ? 1 : 0 })} ns`;
}

export function report(name, [ours, theirs], { peer = "plain JS", size }) {
  const beside = theirs ? `  ${peer} ${shown(theirs)}  ${(theirs / ours).toFixed(1)}x` : "";
  const each = size > 1 ? `${shown(ours / size).padStart(14)} each` : "";
  return `${name.padEnd(28)} ${shown(ours).padStart(16)}${each}${beside}`;
}
