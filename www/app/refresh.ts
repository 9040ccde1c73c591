// Keeps the views in step with the text and the sliders. One request is in flight at a time, and it is the latest.
import { batch } from "@preact/signals";
import type { ClauseThresholds } from "huncho-wasm";
import { messageOf } from "../engine/faults.js";
import { engine } from "./engine.js";
import * as state from "./state.js";

/** A timeline, and still more a sweep, would hold up the counts. So each waits for a slider to rest. */
const DETAIL_REST_MS = 90;
const SWEEP_REST_MS = 350;

const due = { replay: false, detail: false };
let running: Promise<void> | undefined;
let isSliding = false;
let wake: (() => void) | undefined;
let resting: ReturnType<typeof setTimeout> | undefined;

async function replay(): Promise<void> {
  const [text, sent] = [state.source.value, state.moving.value];
  const moves = [...sent].map(([clause, thresholds]) => ({ clause, thresholds }));
  const [decision, recordedAs] = [state.chosenDecision.value, state.recordedAs.value];
  const analysis = await engine.analyse({ text, moves, page: state.page.value, decision, recordedAs });
  if (text !== state.source.value) return;
  batch(() => {
    state.source.value = analysis.text;
    const found = text === "" ? [] : analysis.diagnostics;
    if (found.length + state.diagnostics.value.length > 0) state.diagnostics.value = found;
    state.isBroken.value = !analysis.view;
    state.moving.value = new Map([...state.moving.value].filter(([clause, at]) => sent.get(clause) !== at));
    // A file that has never loaded has no earlier version to show.
    if (analysis.view || text === state.original.value.text) state.view.value = analysis.view;
    state.original.value.outline ??= analysis.view?.outline;
  });
}

async function showDetail(): Promise<void> {
  const [chosen, first] = [state.chosenRecord.value, state.view.value?.replayed?.first];
  const detail = chosen === undefined ? undefined : await engine.detail(chosen);
  state.detail.value = detail ?? (first === undefined ? undefined : await engine.detail(first));
}

function report(error: unknown): void {
  state.problem.value = messageOf(error);
}

/** Ends early when there is a new request. */
const rest = (): Promise<void> =>
  new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, DETAIL_REST_MS);
  });

async function run(): Promise<void> {
  while (due.replay || due.detail) {
    const job = due.replay ? replay : showDetail;
    [due.replay, due.detail] = [false, due.replay];
    await job().catch(report);
    if (due.detail && !due.replay && isSliding) await rest();
  }
  isSliding = false;
  running = undefined;
  state.isReplaying.value = false;
}

function rescore(): void {
  clearTimeout(resting);
  state.isScoring.value = true;
  const own = setTimeout(async () => {
    if (running) return rescore();
    const evidence = state.focus.value < 0 ? undefined : await engine.evidence(state.focus.value).catch(report);
    if (resting !== own) return;
    state.evidence.value = evidence ?? undefined;
    state.isScoring.value = false;
  }, SWEEP_REST_MS);
  resting = own;
}

function request(job: keyof typeof due): void {
  due[job] = true;
  state.isReplaying.value = true;
  wake?.();
  running ??= run();
}

/** Resolves when the views show the latest text. */
export const settled = async (): Promise<void> => running;

export function refresh(): void {
  request("replay");
  rescore();
}

export function edit(text: string): void {
  state.source.value = text;
  state.moving.value = new Map();
  refresh();
}

export function move(clause: number, thresholds: ClauseThresholds): void {
  batch(() => {
    state.moving.value = new Map(state.moving.value).set(clause, thresholds);
    state.isOwnPolicy.value ||= !state.example.value;
    state.chosenClause.value = clause;
    state.page.value = 0;
  });
  isSliding = true;
  refresh();
}

export function chooseClause(clause: number): void {
  if (clause === state.focus.value) return;
  state.chosenClause.value = clause;
  rescore();
}

export function chooseRecord(index: number): void {
  state.chosenRecord.value = index;
  request("detail");
}

export function turnTo(page: number): void {
  state.page.value = page;
  request("replay");
}
