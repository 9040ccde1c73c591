import {
  type Action,
  fileJournal,
  inputOf,
  loadAny,
  loadPolicy,
  loadProtocol,
  loadRules,
  loadTable,
  mergeReplays,
  openJournal,
  type Recording,
  type Regime,
  recorder,
  replay,
  replayJournal,
} from "huncho-wasm";
import { exactly } from "./exactly.js";

const journal = fileJournal("decisions.jsonl");
const table = loadTable<{ kg: number }, { fee: "flat" | "waived" }>("");
const fees = recorder(table, { journal, keep: ["coupon"] });
exactly<"flat" | "waived">()((await fees.evaluate({ kg: 1 }, { key: "a" })).outputs.fee);
// @ts-expect-error: the facts are the table's
fees.evaluate({ kg: "1" });

interface Health {
  retries: number;
}
declare const metrics: Health;
const agent = recorder(loadRules("").start(), { journal: { write: (record: Recording) => void record.run } });
exactly<Action[]>()(await agent.step({ regime: "NOMINAL", metrics, now: 0 }));
exactly<Regime>()((await recorder(loadProtocol("").start(), { journal }).step(metrics)).regime);
// @ts-expect-error: rules need a regime
agent.step({ metrics, now: 0 });
// @ts-expect-error: a metric is a number
agent.step({ regime: "NOMINAL", metrics: { retries: "9" }, now: 0 });
// @ts-expect-error: it takes a run
recorder(loadRules(""), { journal });

exactly<string[]>()(replay(await journal.read(), table).neverFired);
exactly<number>()(mergeReplays([replay([], table)]).notReplayable);
for (const { record } of replay(await openJournal(""), table).results.changes()) table.explain(inputOf(record));

const route = loadPolicy<unknown, "page" | "wait">("");
exactly<("page" | "wait")[]>()(replay([], route).results.map(({ outcome }) => outcome));
exactly<("page" | "wait")[]>()((await replayJournal("", route)).changes.map(({ outcome }) => outcome));

const loaded = loadAny("");
exactly<number>()(replay(await openJournal(""), loaded.policy).changed);
exactly<number>()((await replayJournal(["a", "b"], loaded.policy)).changed);
if (loaded.kind === "rules") loaded.policy.start();
