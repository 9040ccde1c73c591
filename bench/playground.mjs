// Times the playground in Chromium, from a slider's event to the paint of its result: `node bench/playground.mjs`.
import { importPlay, launch, press, settled, visit } from "../tests/playground/support.mjs";

const MOVES = 60;

/** Runs in the page. Gives each move's milliseconds, and the longest wait for a frame during a continuous drag. */
async function measure(moves) {
  const slider = document.querySelector('input[aria-label="page enter"]');
  const frame = () => new Promise(requestAnimationFrame);
  const slide = (turn) => {
    slider.value = turn % 2 ? 0.62 + turn / 400 : 0.98 - turn / 400;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const [times, gaps] = [[], []];
  for (let turn = 0; turn < moves; turn++) {
    const counted = new Promise((resolve) => {
      const changes = { subtree: true, characterData: true, childList: true };
      new MutationObserver(resolve).observe(document.querySelector("#changed"), changes);
    });
    const start = performance.now();
    slide(turn);
    await counted;
    await frame();
    // A task queued in a frame's callback runs once that frame is painted.
    await new Promise((resolve) => setTimeout(resolve));
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 60));
  }
  for (let turn = 0, last = await frame(); turn < moves; turn++) {
    slide(turn);
    const now = await frame();
    gaps.push(now - last);
    last = now;
  }
  return [times, gaps];
}

function spread(times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1].toFixed(0);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms`;
}

const [server, browser] = [await (await importPlay())(), await launch()];
const { page } = await visit(browser, server.url);
for (const example of ["Clauses", "Simulate 1M"]) {
  const start = performance.now();
  await press(page, example);
  console.log(`${example}: ready in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  const [times, gaps] = await page.evaluate(measure, MOVES);
  console.log(`  slider to paint        ${spread(times)}\n  frames while dragging  ${spread(gaps)}`);
  await settled(page);
}
await Promise.all([browser.close(), server.close()]);
