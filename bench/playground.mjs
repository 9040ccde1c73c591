// Times the playground in Chromium, from a slider's event to the paint of its result: `node bench/playground.mjs`.
import { importServe, launch, press, settled, visit } from "../tests/playground/support.mjs";

const MOVES = 40;

/** Runs in the page. Gives the milliseconds that each move took or, in a continuous drag, each frame. */
async function measure({ moves, isDrag }) {
  const slider = document.querySelector('input[aria-label="page enter"]');
  const frame = () => new Promise(requestAnimationFrame);
  const slide = (turn) => {
    slider.value = turn % 2 ? 0.62 + turn / 400 : 0.98 - turn / 400;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const times = [];
  for (let turn = 0; !isDrag && turn < moves; turn++) {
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
  }
  for (let turn = 0, last = await frame(); isDrag && turn < moves; turn++) {
    slide(turn);
    const now = await frame();
    times.push(now - last);
    last = now;
  }
  return times;
}

function spread(times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1].toFixed(0);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms`;
}

/** Unlike the times by the clock, this changes little when the machine is busy. */
function processorTime(events, thread) {
  const ids = events.filter(({ name, args }) => name === "thread_name" && args.name === thread).map(({ tid }) => tid);
  const tasks = events.filter(({ name, tid }) => name === "ThreadControllerImpl::RunTask" && ids.includes(tid));
  return (tasks.reduce((sum, { tdur = 0 }) => sum + tdur, 0) / 1000 / MOVES).toFixed(0);
}

const [server, browser] = [await (await importServe())(), await launch()];
const { page } = await visit(browser, server.url);
for (const example of ["Clauses", "Simulate 1M"]) {
  const start = performance.now();
  await press(page, example);
  console.log(`${example}: ready in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  for (const [name, isDrag] of [
    ["slider to paint", false],
    ["frames in a drag", true],
  ]) {
    console.log(`  ${name.padEnd(18)}${spread(await page.evaluate(measure, { moves: MOVES, isDrag }))}`);
    await settled(page);
  }
  await browser.startTracing(page, { categories: ["toplevel"] });
  await page.evaluate(measure, { moves: MOVES });
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const [worker, main] = ["DedicatedWorker thread", "CrRendererMain"].map((thread) =>
    processorTime(traceEvents, thread),
  );
  console.log(`  processor time    ${worker} ms a move in the worker, ${main} ms in the page`);
  await settled(page);
}
await Promise.all([browser.close(), server.close()]);
