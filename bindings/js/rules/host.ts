import { ConfigError } from "../errors.js";
import type { Diagnostic, Inventory } from "../generated/huncho.js";
import { asKey } from "../values.js";
import { numberSlots } from "../wasm/slots.js";
import { MetricReader } from "./metrics.js";

/** @internal What the three wasm classes have in common. */
export interface Machine<State = unknown> {
  inventory(): Inventory;
  check(supplied?: string[]): Diagnostic[];
  state(seat: number): State;
  restore(seat: number, json: string): void;
  pack(seat: number, room: number): number;
  unpack(seat: number, length: number): void;
  free(): void;
}

/** @internal The memory of one run. */
export interface RunMemory {
  /** Where it is in the machine, or -1. */
  seat: number;
  /** It is out of date while the run has a seat. */
  packed: Float64Array;
  /** The JSON of the state that it was started from, if any. */
  readonly resumedFrom: string | undefined;
}

/** The most slots that a result or a packed run takes besides those of its rules and places. */
const HEADER_SLOTS = 4;
const MOST_SEATS = 1024;
/** About a megabyte. */
const MOST_SEATED_SLOTS = 1 << 17;

/**
 * @internal
 * Shares one machine among all runs of a policy. Finalizers do not run in a synchronous loop, so a run owns no wasm
 * memory: it borrows one of the machine's seats, and is packed into JavaScript's memory when another needs that.
 */
export class Host<M extends Machine> {
  readonly inventory: Inventory;
  readonly reader: MetricReader;
  /** Slots enough for a result or a packed run. */
  readonly room: number;
  readonly #fresh: Float64Array;
  readonly #seated: RunMemory[] = [];
  #lastSeat = -1;
  #machine: M | undefined;

  constructor(machine: M) {
    this.#machine = machine;
    this.inventory = machine.inventory();
    this.inventory.places = this.inventory.places.map(asKey);
    const { rules, places, metrics, readsLayers } = this.inventory;
    this.reader = new MetricReader(metrics, readsLayers);
    this.room = HEADER_SLOTS + 2 * (rules.length + places.length);
    this.#fresh = this.pack(0).slice();
  }

  get machine(): M {
    if (this.#machine === undefined) throw new ConfigError("the policy has been disposed; load it again");
    return this.#machine;
  }

  start(state: unknown): RunMemory {
    const resumedFrom = state == null ? undefined : (JSON.stringify(state) ?? "null");
    const run = { seat: -1, packed: this.#fresh, resumedFrom };
    if (resumedFrom !== undefined) this.machine.restore(this.seat(run), resumedFrom);
    return run;
  }

  /** Where a run is in the machine, once it is there. This uses the slots. */
  seat(run: RunMemory): number {
    return run.seat >= 0 ? run.seat : this.#admit(run);
  }

  /** Puts the values of a step in the slots, and gives the number of slots that the step may use. */
  send(values: readonly number[]): number {
    const room = Math.max(this.room, values.length);
    const slots = numberSlots(room);
    for (let at = 0; at < values.length; at++) slots[at] = values[at] as number;
    return room;
  }

  /** The run in a seat as bare numbers, in the slots. */
  pack(seat: number): Float64Array {
    numberSlots(this.room);
    const length = this.machine.pack(seat, this.room);
    // Asked for again, because the call may have grown the memory.
    return numberSlots(this.room).subarray(0, length);
  }

  dispose(): void {
    this.#machine?.free();
    this.#machine = undefined;
  }

  /** Only a run that comes back adds a seat, so runs that follow one another share one. */
  #admit(run: RunMemory): number {
    const seats = this.#seated.length;
    const isBack = run.packed !== this.#fresh;
    const adds = seats === 0 || (isBack && seats < Math.min(MOST_SEATS, MOST_SEATED_SLOTS / this.room));
    if (!adds) this.#lastSeat = (this.#lastSeat + 1) % seats;
    const seat = adds ? seats : this.#lastSeat;
    const leaving = this.#seated[seat];
    if (leaving) {
      const packed = this.pack(seat);
      if (leaving.packed !== this.#fresh && leaving.packed.length === packed.length) leaving.packed.set(packed);
      else leaving.packed = packed.slice();
      leaving.seat = -1;
    }
    numberSlots(this.room).set(run.packed);
    this.machine.unpack(seat, run.packed.length);
    this.#seated[seat] = run;
    run.seat = seat;
    return seat;
  }
}
