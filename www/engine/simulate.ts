// Invents a large journal for the route example.
import { type Label, loadJournal, loadPolicy } from "huncho-wasm";
import type { Contents } from "./files.js";
import type { Progress } from "./types.js";

const DECISIONS = 1_000_000;
const PER_PIECE = 10_000;
const OPEN_TICKETS = 500;
const LABEL_EVERY = 20;
const START = Date.UTC(2026, 10, 1);
const SECOND = 1000;
const SPAN = 30 * 24 * 3600 * SECOND;
const TOPICS = ["billing", "bug", "other"] as const;
const QUEUES = ["billing", "engineering", "triage"] as const;

interface Ticket {
  readonly key: string;
  readonly topic: number;
  /** The log odds that it is urgent. */
  heat: number;
  outcome?: string;
}

/** Lehmer's generator, so that every visitor sees the same journal. */
function seeded(): () => number {
  let state = 20_261_101;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));
const rounded = (p: number): number => Math.round(p * 1e4) / 1e4;

/** A million decisions of the policy in `text`, on tickets whose urgency drifts, with labels for some. */
export async function simulate(text: string, report: (progress: Progress) => void): Promise<Contents> {
  const [policy, random, labels, tickets] = [loadPolicy(text), seeded(), [] as Label[], [] as Ticket[]];
  const noise = (): number => 2 * (random() + random() + random() - 1.5);
  let [opened, hour, hourText] = [0, -1, ""];

  function timeOf(turn: number): string {
    const seconds = Math.floor((turn * SPAN) / DECISIONS / SECOND);
    if (Math.floor(seconds / 3600) !== hour) {
      hour = Math.floor(seconds / 3600);
      hourText = new Date(START + seconds * SECOND).toISOString().slice(0, 14);
    }
    const two = (part: number): string => String(part % 60).padStart(2, "0");
    return `${hourText}${two(Math.floor(seconds / 60))}:${two(seconds)}Z`;
  }

  function decision(turn: number): string {
    const slot = Math.floor(random() * OPEN_TICKETS);
    if (!tickets[slot] || random() < 0.06)
      tickets[slot] = { key: `T-${++opened}`, topic: Math.floor(random() * 3), heat: noise() * 1.8 - 0.8 };
    const ticket = tickets[slot] as Ticket;
    ticket.heat += noise() * 0.35;
    const urgent = rounded(logistic(ticket.heat + noise() * 0.7));
    const weights = TOPICS.map((_, at) => Math.exp(noise() + (at === ticket.topic ? 2.4 : 0)));
    const sum = weights.reduce((a, b) => a + b);
    const ps = weights.map((weight) => rounded(weight / sum));
    const top = Math.max(...ps);
    const topic = { p: (label: (typeof TOPICS)[number]) => ps[TOPICS.indexOf(label)] };
    const previous = ticket.outcome === undefined ? "" : `,"previous":"${ticket.outcome}"`;
    ticket.outcome = policy.decide({ urgent: { p: urgent }, topic }, ticket.outcome);

    const [t, id] = [timeOf(turn), `s-${turn}`];
    if (turn % LABEL_EVERY === 0)
      labels.push({
        id,
        t,
        truth: random() < logistic(ticket.heat * 1.6 - 1) ? "page" : (QUEUES[ticket.topic] as string),
      });
    return (
      `{"t":"${t}","id":"${id}","huncho":"${policy.name}","key":"${ticket.key}","answers":{` +
      `"urgent":{"type":"noul","noul":${urgent}},"topic":{"type":"choice","choice":"${TOPICS[ps.indexOf(top)]}",` +
      `"probabilities":{"billing":${ps[0]},"bug":${ps[1]},"other":${ps[2]}},"confidence":${top}}},` +
      `"outcome":"${ticket.outcome}"${previous}}\n`
    );
  }

  async function* pieces(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < DECISIONS; start += PER_PIECE) {
      report({ label: "Simulating a million decisions", done: start / DECISIONS });
      yield new TextEncoder().encode(Array.from({ length: PER_PIECE }, (_, at) => decision(start + at)).join(""));
    }
  }

  const frame = await loadJournal(pieces());
  return { journal: { file: "simulated", frame }, labels: { file: "simulated", list: labels } };
}
