// Opens files, examples and links.
import { batch } from "@preact/signals";
import { proxy } from "comlink";
import { messageOf } from "../engine/faults.js";
import type { Role } from "../engine/files.js";
import type { Opened, Progress } from "../engine/types.js";
import { engine } from "./engine.js";
import { edit, move, refresh, settled } from "./refresh.js";
import { sharedPolicy } from "./share.js";
import * as state from "./state.js";

const EXAMPLE_FILES = {
  clauses: ["route.yaml", "route.jsonl", "route.labels.jsonl"],
  table: ["refunds.dmn.yaml", "refunds.jsonl"],
  rules: ["agent.yaml", "agent.jsonl"],
} as const;

/** The route opens with this already tried on its first clause, so that there is something to see. */
const FIRST_MOVE = { enter: 0.9, exit: 0.5 };

let queue = Promise.resolve();

const report = (): ((progress: Progress) => void) =>
  proxy((progress) => {
    if (state.progress.value) state.progress.value = progress;
  });

/** One thing is opened at a time, in the order asked. */
function opening(label: string, work: () => Promise<void>): Promise<void> {
  queue = queue.then(async () => {
    state.progress.value = { label, done: 0 };
    state.problem.value = undefined;
    await work().catch((error) => {
      state.problem.value = messageOf(error);
      refresh();
    });
    state.progress.value = undefined;
  });
  return queue;
}

function show({ policy, journal, labels, isNewJournal }: Opened, example?: state.ExampleName): void {
  batch(() => {
    if (policy || isNewJournal) state.recordedAs.value = undefined;
    state.journal.value = journal;
    state.labels.value = labels;
    state.example.value = example;
    state.chosenRecord.value = undefined;
    state.evidence.value = undefined;
    state.page.value = 0;
    if (!policy) return refresh();
    state.original.value = { ...policy };
    state.chosenClause.value = 0;
    if (policy.text === "") state.view.value = undefined;
    edit(policy.text);
  });
}

async function fetched(url: string, name: string): Promise<File> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name} could not be fetched: ${await response.text()}`);
  return new File([await response.blob()], name);
}

async function take(files: File[], roles: Role[]): Promise<void> {
  const opened = await engine.open(files, roles, false, report());
  if (opened.policy) state.isOwnPolicy.value = true;
  if (state.isOwnPolicy.value || !opened.isNewJournal) return show(opened);
  const text = await engine.propose().catch((error) => {
    state.problem.value = `No policy can be proposed: ${messageOf(error)}`;
    return "";
  });
  show({ ...opened, policy: { file: "policy.yaml", text } });
}

export const openFiles = (files: File[]): Promise<void> => opening("Reading", () => take(files, []));

async function takeExample(name: state.ExampleName): Promise<void> {
  const names = name === "million" ? EXAMPLE_FILES.clauses.slice(0, 1) : EXAMPLE_FILES[name];
  const files = await Promise.all(names.map((file) => fetched(`examples/${file}`, file)));
  const policy = { file: names[0] as string, text: await (files[0] as File).text() };
  const opened =
    name === "million" ? await engine.simulate(policy.text, report()) : await engine.open(files, [], true, report());
  state.isOwnPolicy.value = false;
  show({ ...opened, policy }, name);
}

export const openExample = (name: state.ExampleName): Promise<void> =>
  opening("Opening the example", async () => {
    await takeExample(name);
    if (name !== "clauses" && name !== "million") return;
    await settled();
    move(0, FIRST_MOVE);
  });

export const propose = (name: string): Promise<void> =>
  opening("Proposing a policy", async () => {
    const policy = { file: "policy.yaml", text: await engine.propose(name) };
    state.isOwnPolicy.value = false;
    show({ policy, journal: state.journal.value, labels: state.labels.value });
  });

/** Opens what `huncho play` was given, and a link's policy, or else the first example. */
export async function openFirst(): Promise<void> {
  const listing = fetch("files.json").then((response) => response.json());
  const served: { url: string; name: string }[] = await listing.catch(() => []);
  if (served.length === 0 && !location.hash.startsWith("#policy=")) return openExample("clauses");
  await opening("Reading", async () => {
    if (served.length === 0) return takeExample("clauses");
    const files = await Promise.all(served.map(({ url, name }) => fetched(url, name)));
    await take(
      files,
      served.map(({ url }) => url.split("/").at(-1) as Role),
    );
  });
  await openLink();
}

export async function openLink(): Promise<void> {
  if (!location.hash.startsWith("#policy=")) return;
  await opening("Reading the link", async () => {
    const policy = { file: "shared.yaml", text: sharedPolicy(location.hash), isShared: true };
    state.isOwnPolicy.value = true;
    show({ policy, journal: state.journal.value, labels: state.labels.value });
  });
}
