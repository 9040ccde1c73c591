// What happens in a call to `decide`. The builder in huncho.ts only describes it.
import { unlessAborted } from "../abort.js";
import type { Sheet } from "../answers/sheet.js";
import type { Answers } from "../answers/types.js";
import { ConfigError } from "../errors.js";
import { sha256Now, stableStringify } from "../hash.js";
import { timestamp } from "../journal/timestamp.js";
import type { JournalRecord } from "../journal/types.js";
import type { EvaluateResult, Questions, RawAnswer, State } from "../model/types.js";
import { type Policy, VIAS } from "../policy/policy.js";
import { Shape } from "../shape.js";
import { described, isThenable, setOwn } from "../values.js";
import { Memory } from "./memory.js";
import { Turns } from "./turns.js";
import type { Child, DecideOptions, Decision, Evaluation, HunchoOptions } from "./types.js";

export interface Blueprint {
  readonly options: HunchoOptions;
  readonly policy: Policy<never>;
  readonly shape: ((input: never) => State) | undefined;
  readonly branches: ReadonlyMap<string, Decider | Child | null>;
  readonly speculative: boolean;
}

/** One call to `decide`, as it goes down the tree. */
interface Call {
  readonly key: string;
  readonly signal: AbortSignal | undefined;
  /** Each huncho that has the key's turn, and its outcome. All are kept, or none, when the whole tree is done. */
  readonly visits: { readonly decider: Decider; outcome: number }[];
}

/** The state as it was before the model call, in case it is changed meanwhile. */
interface Snapshot {
  readonly text: string;
  readonly hash: string;
}

/** What a speculative parent has already asked on its child's behalf. */
interface Prepaid {
  readonly result: EvaluateResult;
  readonly snapshot: Snapshot;
}

function snapshotOf(state: State): Snapshot {
  const text = stableStringify(state);
  return { text, hash: sha256Now(text) };
}

/** Node joins an id from 20 pieces, which take memory and double the time of `JSON.stringify` on its record. */
const inOnePiece = (id: string): string => id.toLowerCase();

export class Decider {
  readonly blueprint: Blueprint;
  readonly #memory: Memory;
  readonly #turns = new Turns();
  #request: Questions | undefined;

  constructor(blueprint: Blueprint) {
    this.blueprint = blueprint;
    this.#memory = new Memory(blueprint.options.memory);
  }

  get sheet(): Sheet {
    const { sheet } = this.blueprint.policy.origin;
    if (!sheet) throw this.fault("it has no questions; call ask() first");
    return sheet;
  }

  fault(message: string): ConfigError {
    return new ConfigError(`huncho ${JSON.stringify(this.blueprint.policy.name)}: ${message}`);
  }

  async evaluate(input: unknown): Promise<Evaluation> {
    const { sheet } = this;
    const state = this.#stateOf(input);
    const { answers, usage, ms } = await this.blueprint.options.model.evaluate({ state, questions: sheet.questions });
    const raw = sheet.own(answers);
    return { state, answers: sheet.wrap(raw) as Answers, raw, usage, ms };
  }

  async decide(input: unknown, options: DecideOptions = {}): Promise<Decision> {
    // A key given bare would otherwise be dropped, and every call would share the default one's holds.
    if (typeof options !== "object" || options === null)
      throw this.fault(`the options are ${described(options)}; write decide(input, { key })`);
    const { key = "default", signal, previous, parentId } = options;
    if (typeof key !== "string" && !Number.isFinite(key))
      throw this.fault(`the key is ${described(key)}; give a string`);
    if (previous != null && typeof previous !== "string") {
      throw this.fault(`previous is ${described(previous)}; give the last decision's path[0], or null`);
    }
    if (signal && typeof signal.throwIfAborted !== "function")
      throw this.fault("the signal is not an AbortSignal; give controller.signal");
    const call: Call = { key: String(key), signal, visits: [] };
    try {
      const decision = await this.#visit(input, call, previous, parentId, undefined);
      for (const { decider, outcome } of call.visits) decider.#memory.store(call.key, outcome);
      this.#announce(decision);
      return decision;
    } finally {
      for (const { decider } of call.visits) decider.#turns.pass(call.key);
    }
  }

  async #visit(
    input: unknown,
    call: Call,
    supplied: DecideOptions["previous"],
    parentId: string | undefined,
    prepaid: Prepaid | undefined,
  ): Promise<Decision> {
    const { key, signal } = call;
    const { sheet } = this;
    const { policy, branches, options } = this.blueprint;
    signal?.throwIfAborted();
    const turn = this.#turns.take(key, signal);
    if (turn) await turn;
    const visit = { decider: this, outcome: 0 };
    call.visits.push(visit);

    const state = this.#stateOf(input);
    const snapshot = prepaid?.snapshot ?? snapshotOf(state);
    const questionsHash = sheet.hash;
    const result = prepaid?.result ?? (await this.#ask(state, signal));
    const { provider, model, usage, ms } = result;
    const raw = sheet.own(result.answers);
    const answers = sheet.wrap(raw) as Answers;

    const previous = supplied === undefined ? this.#recall(key) : (supplied ?? undefined);
    const winner = policy.walk(answers as never, previous);
    visit.outcome = winner >> 2;
    const outcome = policy.outcomes[visit.outcome] as string;
    const via = VIAS[winner & 3] as Decision["via"];
    const id = crypto.randomUUID();

    const next = branches.get(outcome);
    let child: Decision | undefined;
    if (next instanceof Decider) {
      const paid = this.#asksFor(next) ? { result: next.#share(result, outcome), snapshot } : undefined;
      child = await next.#visit(next.blueprint.shape ? input : state, call, undefined, id, paid);
      next.#announce(child);
    } else if (next) {
      const pending = next.decide(state, { key, parentId: id, ...(signal && { signal }) });
      child = (await unlessAborted(Promise.resolve(pending), signal)) as Decision;
      if (typeof child?.outcome !== "string")
        throw this.fault(`the branch ${JSON.stringify(outcome)} gave no { outcome }; give a huncho, not a policy`);
    }
    const path = child ? [outcome, ...(child.path ?? [child.outcome])] : [outcome];

    // Written out field by field, as spreading optional fields in costs more than all the rest of a decision.
    if (options.journal) {
      const record = { t: timestamp(), id: inOnePiece(id) } as JournalRecord;
      if (parentId !== undefined) record.parentId = parentId;
      record.huncho = policy.name;
      record.key = key;
      record.provider = provider;
      record.model = model;
      record.stateHash = snapshot.hash;
      record.questionsHash = questionsHash;
      record.answers = raw;
      record.outcome = outcome;
      record.via = via;
      if (previous !== undefined) record.previous = previous;
      record.previousFrom = previous === undefined ? "none" : supplied === undefined ? "memory" : "caller";
      record.path = [...path];
      record.usage = usage;
      record.ms = ms;
      if (options.journal.includeState) record.state = JSON.parse(snapshot.text);
      await options.journal.write(record);
    }

    const decision = { id } as Decision;
    if (parentId !== undefined) decision.parentId = parentId;
    decision.huncho = policy.name;
    decision.outcome = child ? child.outcome : outcome;
    decision.answers = answers;
    decision.raw = raw;
    decision.state = state;
    decision.stateHash = snapshot.hash;
    decision.key = key;
    decision.via = via;
    if (previous !== undefined) decision.previous = previous;
    decision.path = path;
    if (child) decision.child = child;
    decision.usage = usage;
    decision.ms = ms;
    decision.provider = provider;
    decision.model = model;
    return decision;
  }

  #stateOf(input: unknown): State {
    const { shape } = this.blueprint;
    const state = shape ? shape(input as never) : (input as State);
    if (isThenable(state)) throw this.fault("the state is a promise; await the input, and keep shape() synchronous");
    if (state instanceof Shape) throw this.fault("the state is an unfinished shape; end it with .build()");
    if (shape && state === undefined) throw this.fault("its shape() returned nothing; return the state");
    return state;
  }

  #recall(key: string): string | undefined {
    const remembered = this.#memory.recall(key);
    return remembered < 0 ? undefined : this.blueprint.policy.outcomes[remembered];
  }

  #ask(state: State, signal: AbortSignal | undefined): Promise<EvaluateResult> {
    const [{ model }, questions] = [this.blueprint.options, this.#questionsToAsk()];
    if (!signal) return model.evaluate({ state, questions });
    signal.throwIfAborted();
    return unlessAborted(Promise.resolve(model.evaluate({ state, questions, signal })), signal);
  }

  #asksFor(child: Decider | Child | null): child is Decider {
    return this.blueprint.speculative && child instanceof Decider && !child.blueprint.shape;
  }

  /** Its own questions, then those of the children that it asks for, each under the outcome that leads to it. */
  #questionsToAsk(): Questions {
    const { policy, speculative, branches } = this.blueprint;
    if (!speculative) return policy.questions ?? {};
    if (this.#request) return this.#request;
    const request = { ...policy.questions };
    for (const [outcome, child] of branches) {
      for (const [id, question] of this.#asksFor(child) ? Object.entries(child.#questionsToAsk()) : []) {
        const prefixed = `${outcome}.${id}`;
        if (Object.hasOwn(request, prefixed))
          throw this.fault(`two questions have the id ${JSON.stringify(prefixed)}; rename one`);
        request[prefixed] = question;
      }
    }
    this.#request = request;
    return request;
  }

  /** This child's part of its parent's result. */
  #share({ provider, model, answers: all }: EvaluateResult, outcome: string): EvaluateResult {
    const answers: Record<string, RawAnswer> = {};
    for (const id of Object.keys(this.#questionsToAsk())) setOwn(answers, id, all[`${outcome}.${id}`]);
    return { provider, model, answers, usage: { inputTokens: 0, outputTokens: 0 }, ms: 0 };
  }

  #announce(decision: Decision): void {
    const { onDecision } = this.blueprint.options;
    if (!onDecision) return;
    const report = (error: unknown): void =>
      console.error(`huncho ${JSON.stringify(decision.huncho)}: onDecision failed`, error);
    try {
      const pending = onDecision(decision);
      if (isThenable(pending)) pending.then(undefined, report);
    } catch (error) {
      report(error);
    }
  }
}
