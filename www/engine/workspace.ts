// What is open, and the policy as it was last edited.
import {
  type Diagnostic,
  type Frame,
  type FrameReplay,
  type Loaded,
  loadAny,
  proposePolicy,
  type Recording,
  type RecordingFrameReplay,
  replay,
  setThresholds,
} from "huncho-wasm";
import { type AnyReplay, summarise } from "./changes.js";
import { clauseDetail, type Huncho, histograms, hunchoOf } from "./clauses.js";
import { evidence } from "./evidence.js";
import { diagnosticOf, messageOf } from "./faults.js";
import { type Contents, type Role, readFiles } from "./files.js";
import { once } from "./once.js";
import { paired, readerOf } from "./policies.js";
import { runDetail } from "./runs.js";
import { simulate } from "./simulate.js";
import { dmnModel, tableDetail, tableModel, tryDecision, tryTable } from "./tables.js";
import type { Analysis, Detail, Evidence, Opened, Progress, Request, Trial, View } from "./types.js";

interface Current {
  readonly loaded: Loaded;
  readonly name: string;
  huncho?: Huncho;
  replay?: AnyReplay;
}

/** The first record of each name. A rare name takes reading the whole journal, so ask only when it matters. */
const firstRecords = (frame: Frame): Recording[] =>
  once(frame, ["first records"], () => {
    const [found, count] = [new Map<string, Recording>(), Object.keys(frame.hunchos).length];
    for (const record of frame) {
      if (!found.has(record.huncho)) found.set(record.huncho, record as unknown as Recording);
      if (found.size === count) break;
    }
    return [...found.values()];
  });

export class Workspace {
  #contents: Contents = {};
  #edited = "";
  #hasExampleLabels = false;
  #current: Current | undefined;

  /** Opens all of `files` or, if one is bad, none. */
  async open(files: File[], roles: Role[], isExample: boolean, report: (progress: Progress) => void): Promise<Opened> {
    const kept: Contents = isExample ? {} : { ...this.#contents };
    const contents = await readFiles(
      files,
      roles,
      (texts) => paired(texts, kept, isExample ? "" : this.#edited),
      report,
    );
    // An example's labels say nothing about the visitor's own journal.
    if (contents.journal && this.#hasExampleLabels) delete kept.labels;
    if (contents.journal || contents.labels) this.#hasExampleLabels = isExample;
    return { ...this.#take({ ...kept, ...contents }), policy: contents.policy };
  }

  async simulate(text: string, report: (progress: Progress) => void): Promise<Opened> {
    const contents = await simulate(text, report);
    this.#hasExampleLabels = true;
    return this.#take(contents);
  }

  #take(contents: Contents): Opened {
    const { journal, labels } = contents;
    const isNewJournal = journal !== this.#contents.journal;
    if (isNewJournal) {
      this.#contents.journal?.frame[Symbol.dispose]();
      if (this.#current) delete this.#current.replay;
    }
    this.#contents = contents;
    return {
      isNewJournal,
      journal: journal && {
        file: journal.file,
        length: journal.frame.length,
        names: Object.entries(journal.frame.hunchos),
        tornLines: journal.frame.skipped.map(({ line }) => line),
      },
      labels: labels && { file: labels.file, length: labels.list.length },
    };
  }

  propose(name?: string): string {
    const { frame } = this.#contents.journal ?? {};
    if (!frame) throw new Error("there is no journal to propose a policy from");
    // A journal of a table or of rules says too little to propose from, which is no fault.
    const isRecording = (record: object = {}): boolean => "kind" in record;
    if (name === undefined && isRecording(frame.at(0)) && firstRecords(frame).every(isRecording)) return "";
    return `# Proposed from the journal. Check it against your own.\n${proposePolicy(frame, name)}`;
  }

  /** A rules file or a net is loaded as it was recorded: perhaps as a supervisor, with options. */
  #load(text: string, { decision, recordedAs }: Request): Current {
    const [readFile, frame] = [readerOf(this.#contents), this.#contents.journal?.frame];
    const loaded = loadAny(text, { supervisor: { readFile } });
    if (loaded.kind === "policy") return { loaded, name: loaded.policy.name };
    if (loaded.kind === "table") return { loaded, name: loaded.policy.id };
    if (loaded.kind === "dmn") {
      const { decisions } = loaded.policy;
      const name =
        decisions.find((each) => each === decision) ??
        decisions.find((each) => Object.hasOwn(frame?.hunchos ?? {}, each));
      return { loaded, name: name ?? decisions.at(-1) ?? "" };
    }
    const runs = frame ? firstRecords(frame).filter(({ run }) => run !== undefined) : [];
    const name = loaded.policy.name ?? (runs.length === 1 ? runs[0]?.huncho : undefined) ?? "";
    const recorded = runs.find(({ huncho }) => huncho === (recordedAs ?? name));
    loaded.policy[Symbol.dispose]();
    return { loaded: loadAny(text, { supervisor: { readFile }, recorded }), name };
  }

  analyse(request: Request): Analysis {
    let [text, current] = [request.text, this.#current];
    this.#edited = text;
    try {
      for (const { clause, thresholds } of request.moves) text = setThresholds(text, clause, thresholds);
      current = this.#load(text, request);
    } catch (error) {
      return { text, diagnostics: [diagnosticOf(error)] };
    }
    (this.#current?.loaded.policy as Partial<Disposable> | undefined)?.[Symbol.dispose]?.();
    this.#current = current;

    const { loaded, name } = current;
    const table =
      loaded.kind === "table"
        ? tableModel(loaded.policy)
        : loaded.kind === "dmn"
          ? dmnModel(loaded.policy, name)
          : undefined;
    const diagnostics: readonly Diagnostic[] =
      loaded.kind === "table" || loaded.kind === "dmn" ? (table?.report?.findings ?? []) : loaded.policy.check();
    const outline = loaded.kind === "policy" ? loaded.policy.outline : undefined;
    return { text, diagnostics, view: { kind: loaded.kind, name, outline, table, ...this.#replay(current, request) } };
  }

  #replay(current: Current, { page, recordedAs }: Request): Partial<View> {
    const [{ loaded, name }, frame] = [current, this.#contents.journal?.frame];
    const recorded = loaded.kind === "policy" ? name : (recordedAs ?? name);
    if (!frame || !Object.hasOwn(frame.hunchos, recorded)) return {};
    try {
      if (loaded.kind !== "policy") {
        current.replay = replay(frame, loaded.policy, {
          name: recorded,
          decision: loaded.kind === "dmn" ? name : undefined,
        });
        return { replayed: summarise(current.replay, page) };
      }
      current.huncho = hunchoOf(loaded, frame);
      current.replay = replay(frame, current.huncho);
      return { replayed: summarise(current.replay, page), histograms: histograms(frame, current.huncho) };
    } catch (error) {
      return { fault: messageOf(error) };
    }
  }

  detail(index: number): Detail | undefined {
    const { loaded, huncho, replay: replayed } = this.#current ?? {};
    if (!loaded || !replayed?.results.ofRecord(index)) return undefined;
    if (loaded.kind === "policy") return huncho && clauseDetail(huncho, replayed as FrameReplay, index);
    if (loaded.kind === "table" || loaded.kind === "dmn") return tableDetail(replayed as RecordingFrameReplay, index);
    return runDetail(loaded.policy, replayed as RecordingFrameReplay, index);
  }

  evidence(clause: number): Evidence | undefined {
    const { huncho, replay: replayed } = this.#current ?? {};
    return huncho && replayed && evidence(this.#contents, huncho, clause);
  }

  tryFacts(facts: object): Trial | undefined {
    const { loaded, name = "" } = this.#current ?? {};
    if (loaded?.kind === "table") return tryTable(loaded.policy, facts);
    return loaded?.kind === "dmn" ? tryDecision(loaded.policy, name, facts) : undefined;
  }
}
