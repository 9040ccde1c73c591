import { computed, signal } from "@preact/signals";
import type { ClauseThresholds, Diagnostic, Outline } from "huncho-wasm";
import type { Detail, Evidence, Opened, Progress, View } from "../engine/types.js";

export type ExampleName = "clauses" | "table" | "rules" | "million";

/** The policy's text, and the file that it came from. */
export const source = signal("");
export const original = signal<{ file: string; text: string; outline?: Outline; isShared?: boolean }>({
  file: "policy.yaml",
  text: "",
});
/** One that the visitor opened or typed in stays when a journal is opened. An example's, or a proposal, gives way. */
export const isOwnPolicy = signal(false);
export const journal = signal<Opened["journal"]>();
export const labels = signal<Opened["labels"]>();
export const example = signal<ExampleName>();

/** Of the last text that loaded. */
export const view = signal<View>();
export const diagnostics = signal<readonly Diagnostic[]>([]);
export const isBroken = signal(false);
export const detail = signal<Detail>();
export const evidence = signal<Evidence>();

/** By clause: where sliders are that the worker has not caught up with. */
export const moving = signal<ReadonlyMap<number, ClauseThresholds>>(new Map());
export const chosenClause = signal(0);
export const chosenRecord = signal<number>();
export const chosenDecision = signal<string>();
export const recordedAs = signal<string>();
export const page = signal(0);

export const isReplaying = signal(true);
export const isScoring = signal(false);
export const progress = signal<Progress>();
export const problem = signal<string>();
export const toast = signal<string>();

/** The policy's clauses, with the thresholds where the sliders are. */
export const clauses = computed(() =>
  (view.value?.outline?.clauses ?? []).map((clause, index) => ({
    ...clause,
    thresholds: (moving.value.get(index) ?? clause.thresholds) as ClauseThresholds | undefined,
  })),
);

/** The numeric clause that the charts are about, or -1. */
export const focus = computed(() =>
  clauses.value[chosenClause.value]?.thresholds
    ? chosenClause.value
    : clauses.value.findIndex((each) => each.thresholds),
);

/** Every outcome in view, the policy's own first. */
export const outcomes = computed(() => {
  const { outline, replayed } = view.value ?? {};
  const own = [
    ...(outline?.clauses.map(({ outcome }) => outcome) ?? []),
    ...(outline?.fallback === undefined ? [] : [outline.fallback]),
  ];
  const { transitions = {}, outcomes: given = {} } = replayed?.summary ?? {};
  return [...new Set([...own, ...[...Object.keys(transitions), ...Object.keys(given)].sort()])];
});
