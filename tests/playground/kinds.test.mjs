// The views of tables, DMN models, rules, nets and supervisors.
import assert from "node:assert/strict";
import { loadAny, loadDmn, memoryJournal, parseJournal, recorder, replay } from "huncho-wasm";
import { DMN, linesOf, NET, RULES } from "../record/support.mjs";
import { assertShows, card, FILES, numbersIn, onPage, type } from "./page.mjs";
import { drop, example, press } from "./support.mjs";

onPage("a supervisor is loaded as it was recorded, however late in the journal", async (page) => {
  const journal = memoryJournal();
  const { policy } = loadAny(RULES, { kind: "supervisor", supervisor: { defaultActions: false } });
  const agent = recorder(policy.start(), { journal });
  for (const now of [0, 30, 90]) await agent.step({ metrics: { retries: 9, R_0: 0.1 }, now });
  await drop(page, { "agent.yaml": RULES, "all.jsonl": FILES["may.jsonl"].repeat(4) + linesOf(journal.records) });
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 3]);
});

onPage("a table lights its rules on live facts, lists its findings and replays its journal", async (page) => {
  await press(page, "Table");
  const table = loadAny(example("refunds.dmn.yaml")).policy;
  await assertShows(page, replay(parseJournal(example("refunds.jsonl")), table));
  const facts = { "claim.reason": "damaged", "order.days": "12", "claim.amount": "10", "order.total": "40" };
  for (const [name, text] of Object.entries(facts)) await page.getByLabel(name).fill(text);
  await page.getByText("(rule 2)").waitFor();
  assert.equal(await page.locator(".grid .matched th").textContent(), "2");
  const failed = table.explain({ claim: { reason: "damaged", amount: 10 }, order: { days: 12, total: 40 } }).rules;
  assert.deepEqual(
    await page.locator(".grid .failed").allTextContents(),
    failed.flatMap((rule) => rule.failed?.cell ?? []),
  );

  const loose = example("refunds.dmn.yaml")
    .replace("FIRST", "UNIQUE")
    .replace(/^default.*/m, "");
  await type(page, loose);
  const listed = await card(page, "Gaps and overlaps").textContent();
  const { findings } = loadAny(loose).policy.check();
  assert.deepEqual(
    [...new Set(findings.map(({ code }) => code))].filter((code) => ["gap", "overlap"].includes(code)).length,
    2,
  );
  for (const { message } of findings) assert(listed.includes(message), message);
});

onPage("a DMN model takes facts and replays too", async (page) => {
  const journal = memoryJournal();
  await recorder(loadDmn(DMN), { journal }).evaluate("Pay", { Staff: { monthly: 100 } });
  await drop(page, { "pay.jsonl": linesOf(journal.records) });
  assert.match(await page.locator(".notices").textContent(), /records of “Pay”. Open the policy file/);
  await drop(page, { "pay.dmn": DMN.replace("12 *", "13 *") });
  assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [1, 1]);
  await page.locator(".trial", { hasText: "1300" }).waitFor();
});

onPage("a supervisor shows its regimes and firings, and explains a step", async (page) => {
  await press(page, "Rules");
  const { policy } = loadAny(example("agent.yaml"), { supervisor: { defaultActions: false } });
  const expected = replay(parseJournal(example("agent.jsonl")), policy);
  await assertShows(page, expected);
  const run = policy.start();
  const firings = [...expected.results].flatMap(({ record }) => [run.step(record).fired ?? [], run.firedRules].flat());
  assert.equal(
    await page
      .getByRole("img", { name: /The regime at each/ })
      .locator("circle")
      .count(),
    firings.length,
  );
  assert.match(await card(page, "Why CRITICAL").textContent(), /firestrip error_rate is/);
});

onPage("rules and nets are followed across a restart", async (page) => {
  for (const [text, inputOf, firings] of [
    [RULES, (turn) => ({ regime: "NOMINAL", metrics: { retries: 9, errors: 0 }, now: turn * 25 }), 4],
    [`name: breaker\n${NET}`, (turn) => ({ errors: turn % 4 < 2 ? 0.9 : 0 }), 5],
  ]) {
    const [journal, { policy }] = [memoryJournal(), loadAny(text)];
    let run = policy.start();
    for (let turn = 0; turn < 10; turn++) {
      if (turn === 5) run = policy.start(run.state());
      await recorder(run, { journal, key: "tenant" }).step(inputOf(turn));
    }
    await drop(page, { "run.yaml": text, "run.jsonl": linesOf(journal.records) });
    assert.deepEqual(numbersIn(await page.locator("h1").textContent()), [0, 10]);
    assert.equal(
      await page
        .getByRole("img", { name: /The regime at each/ })
        .locator("circle")
        .count(),
      firings,
    );
  }
});
