import {
  type Calibration,
  calibrate,
  choice,
  type Decision,
  huncho,
  memoryLabels,
  noul,
  parseJournal,
  policy,
  replay,
  type Sweep,
  score,
  shape,
  sweep,
  type Tracer,
  withTracing,
} from "huncho-wasm";
import { scriptedModel } from "huncho-wasm/testing";
import { exactly } from "./exactly.js";

const { model } = scriptedModel([{ answers: {} }]);

const asked = huncho("route", { model, onDecision: (decision: Decision) => console.log(decision.outcome) }).ask({
  urgent: noul("Now?", { true: "Work has stopped." }),
  topic: choice("Which team?", ["billing", "bug"]),
  tone: choice("How?", { kind: "Polite", rude: null }),
  anger: score("How upset?", ["calm", "furious"]),
});
const route = asked
  .when((a) => a.urgent.p, { enter: 0.8, exit: 0.6 }, "page")
  .when((a) => a.topic.is("bug") && a.anger.ratio > 0.5, "soon", { exit: "urgent.yes" })
  .else("wait");

const decision = await route.with({ page: { enter: 0.9 } }).decide("text", { key: "T-1", previous: null });
exactly<"page" | "soon" | "wait">()(decision.outcome);
exactly<"billing" | "bug">()(decision.answers.topic.choice);
exactly<"kind" | "rude">()(decision.answers.tone.choice);
exactly<"page" | "soon" | "wait">()(route.policy.explain(decision.answers).outcome);

// @ts-expect-error a misspelt question
asked.when((a) => a.urgnet.p, { enter: 0.8 }, "page");
// @ts-expect-error a misspelt label
asked.when((a) => a.topic.p("biling"), { enter: 0.8 }, "page");
// @ts-expect-error a misspelt label
asked.when((a) => a.topic.is("bugs"), "page");
// @ts-expect-error a misspelt outcome
decision.outcome === "pgae";
// @ts-expect-error a misspelt outcome
route.with({ pgae: { enter: 0.9 } });
// @ts-expect-error a test takes no thresholds
asked.when((a) => a.urgent.yes, { enter: 0.8 }, "page");
// @ts-expect-error a selector needs thresholds
asked.when((a) => a.urgent.p, "page");
// @ts-expect-error a test cannot wait
asked.when(async (a) => a.urgent.yes, "page");

interface Ticket {
  body: string;
  card: string;
}
declare const ticket: Ticket;
declare const tracer: Tracer;

const shaped = route.shape((input: Ticket) => shape(input).omit("card").truncate("body", 100).build());
const child = asked.when("urgent.p", { enter: 0.9 }, "call").else("text");
const tree = shaped.branch(
  { page: child, soon: child.shape((input: Ticket) => input.body), wait: null },
  { speculative: true },
);
exactly<"page" | "soon" | "wait" | "call" | "text">()((await tree.decide(ticket)).outcome);
exactly<"page" | "soon" | "wait" | "call" | "text">()(
  (await route.branch({ page: withTracing(child, tracer) }).decide("text")).outcome,
);
exactly<{ text: string; card: string }>()(shape(ticket).rename({ body: "text" }).redact("card").build());

// @ts-expect-error the shape says what the input is
shaped.decide("text");
// @ts-expect-error a branch for an outcome that there is not
route.branch({ page: child, pgae: child });
// @ts-expect-error a child that takes another input
shaped.branch({ page: child.shape((input: number) => `${input}`) });
// @ts-expect-error shape comes before branch
tree.shape((input: string) => input);
// @ts-expect-error a child's outcomes are tuned on the child
tree.with({ call: { enter: 1 } });
// @ts-expect-error a misspelt key
shape(ticket).pick("bdy");

exactly<"high" | "low">()(
  policy<{ risk: number }>("gate")
    .when((a) => a.risk, { enter: 1 }, "high")
    .else("low")
    .decide({ risk: 1 }),
);

const frame = parseJournal("");
exactly<("page" | "soon" | "wait")[]>()(replay([], tree).results.map((result) => result.outcome));
exactly<"page" | "soon" | "wait" | undefined>()(replay(frame, tree).results.at(0)?.outcome);
exactly<Sweep>()(sweep(frame, route, { outcome: "page", enter: [0.5] as const, labels: [] }));
exactly<Sweep>()(
  sweep([], route, {
    outcome: "page",
    enter: { from: 0, to: 1, step: 0.1 },
    labels: (record) => record.ms > 1,
    costs: { miss: 1 },
  }),
);
exactly<Promise<Sweep>>()(sweep(frame, route, { outcome: "page", enter: [0.5], labels: memoryLabels() }));
exactly<Calibration>()(calibrate(frame, { question: "urgent", outcome: (record) => record.path.includes("page") }));
exactly<Promise<Calibration>>()(calibrate([], { question: "urgent", outcome: memoryLabels() }));
// @ts-expect-error a misspelt outcome
sweep(frame, route, { outcome: "pgae", enter: [0.5] });
