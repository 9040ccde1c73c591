import type { Recording } from "../generated/huncho.js";
import { sha256Now, stableStringify } from "../hash.js";
import { REGIMES, regimePosition } from "../rules/input.js";
import type { Metrics } from "../rules/metrics.js";
import type { ProtocolRun } from "../rules/protocol.js";
import type { RulesInput, RulesRun } from "../rules/rules.js";
import type { SupervisorInput, SupervisorRun } from "../rules/supervisor.js";
import { isObject, setOwn } from "../values.js";
import { checkedKey, fault, Log, type RecorderOptions } from "./log.js";
import { encoded } from "./values.js";

export type AnyRun = RulesRun | ProtocolRun | SupervisorRun;

export interface RunRecorderOptions extends RecorderOptions {
  /** What the run watches, such as a tenant. Replay follows a key across restarts. By default, the run's own id. */
  readonly key?: string | undefined;
}

/** The room that the state may take in a journal for each step. One this small is in every record. */
const STATE_BYTES_PER_STEP = 512;
const HASH_DIGITS = 16;

/** So that two recorders of one run write one thread of records. */
const ids = new WeakMap<AnyRun, string>();

interface Snapshot {
  readonly packed: readonly number[];
  readonly json: string;
  readonly hash: string;
}

/** `json` has sorted keys, as a database may give a state back in any order. */
const hashOf = (json: string): string => sha256Now(json).slice(0, HASH_DIGITS);

/** A run whose steps are recorded. */
export class RunRecorder<Run extends AnyRun> {
  readonly run: Run;
  readonly #keep: RecorderOptions["keep"];
  readonly #log: Log;
  readonly #key: string;
  readonly #id: string;
  /** The state after the last step that was recorded, unless that record was lost. */
  #last: Snapshot | undefined;
  #stepsSinceState = 0;
  #isFirst: boolean;

  /** @internal */
  constructor(run: Run, options: RecorderOptions, key: string | undefined) {
    const { name = run.policy.name } = options;
    if (name === undefined)
      throw fault('the policy has no name; add a top-level "name:" to its file, or pass { name }');
    this.run = run;
    this.#keep = options.keep;
    this.#log = new Log(options.journal, name, run.policy.kind);
    this.#isFirst = !ids.has(run);
    this.#id = ids.get(run) ?? crypto.randomUUID();
    this.#key = checkedKey(key ?? this.#id);
    ids.set(run, this.#id);
  }

  /**
   * Takes the step at once, and resolves to its result when that is in the journal. If the journal fails, the step has
   * still been taken.
   */
  async step<M extends Metrics<M>>(input: StepInput<Run, M>): Promise<ReturnType<Run["step"]>> {
    const { policy } = this.run;
    // Each value is read once, so that the record has just what the step saw.
    const { regime, now, hardViolation, metrics } = (
      policy.kind === "protocol" ? { metrics: input } : input
    ) as RulesInput & SupervisorInput;
    const [names, values] = policy.host.reader.present(metrics);
    const seen = Object.fromEntries(names.map((name, at) => [name, values[at] as number]));
    const given: Partial<Recording> = this.#kept(metrics, seen);

    const before = this.#snapshot();
    const step = policy.kind === "protocol" ? seen : { regime, now, hardViolation, metrics: seen };
    const result = (this.run as { step(input: unknown): unknown }).step(step);
    if (policy.kind === "rules") given.regime = REGIMES[regimePosition(regime)] as NonNullable<Recording["regime"]>;
    if (policy.kind !== "protocol") given.now = now;
    if (policy.kind === "supervisor" && hardViolation) given.hardViolation = true;
    if (policy.kind === "supervisor" && policy.tuning !== "{}") given.options = JSON.parse(policy.tuning);
    try {
      await this.#log.write(this.#key, Object.assign(given, this.#thread(before)), JSON.stringify(result));
    } catch (error) {
      this.#last = undefined;
      throw error;
    }
    return result as ReturnType<Run["step"]>;
  }

  #snapshot(): Snapshot {
    const [last, slots] = [this.#last, this.run.packed()];
    if (last?.packed.length === slots.length && last.packed.every((number, at) => Object.is(number, slots[at])))
      return last;
    const [packed, json] = [Array.from(slots), stableStringify(this.run.state())];
    return { packed, json, hash: hashOf(json) };
  }

  #kept(metrics: Record<string, unknown>, seen: Record<string, number>): Pick<Recording, "metrics" | "complete"> {
    const [{ policy }, keep] = [this.run, this.#keep ?? []];
    const names = new Set([...policy.metrics, ...Object.keys(seen), ...(keep === "all" ? Object.keys(metrics) : keep)]);
    if (policy.readsLayers) {
      let firstMissing = 0;
      while (Object.hasOwn(seen, `R_${firstMissing}`)) firstMissing++;
      names.add(`R_${firstMissing}`);
    }
    const kept: Record<string, unknown> = {};
    for (const name of names) {
      const holder = Object.hasOwn(seen, name) ? seen : metrics;
      const value = isObject(holder) && Object.hasOwn(holder, name) ? holder[name] : undefined;
      setOwn(kept, name, typeof value === "number" ? encoded(value) : value == null ? null : { $opaque: "object" });
    }
    return { metrics: kept as NonNullable<Recording["metrics"]>, ...(keep === "all" && { complete: true }) };
  }

  /** What ties the step just taken to the one before it. */
  #thread(before: Snapshot): Partial<Recording> {
    const thread: Partial<Recording> = { run: this.#id };
    const { fresh, from = before.hash } = this.#isFirst ? this.#beginning(before) : {};
    this.#isFirst = false;
    if (fresh) thread.fresh = true;
    if (before !== this.#last || ++this.#stepsSinceState * STATE_BYTES_PER_STEP >= before.json.length) {
      this.#stepsSinceState = 0;
      thread.start = JSON.parse(before.json);
    }
    this.#last = this.#snapshot();
    return { ...thread, from, to: this.#last.hash };
  }

  /** How the run began, unless it has moved since. An edited file changes a state, so it goes by the one given. */
  #beginning(before: Snapshot): Pick<Recording, "fresh" | "from"> {
    const { policy, resumedFrom } = this.run;
    const given = resumedFrom && JSON.parse(resumedFrom);
    if (before.json !== stableStringify(policy.start(given).state())) return {};
    return given ? { from: hashOf(stableStringify(given)) } : { fresh: true };
  }
}

/** What the run's own `step` takes. */
export type StepInput<Run extends AnyRun, M> = Run extends RulesRun
  ? RulesInput<M>
  : Run extends SupervisorRun
    ? SupervisorInput<M>
    : M;
