import { ConfigError } from "../errors.js";
import type { Diagnostic, Inventory } from "../generated/huncho.js";
import { numberSlots } from "../wasm/slots.js";
import { asKey, MetricReader } from "./metrics.js";

/** @internal What the three wasm classes have in common. */
export interface Machine<State = unknown> {
  inventory(): Inventory;
  check(supplied?: string[]): Diagnostic[];
  state(): State;
  restore(json: string): void;
  pack(room: number): number;
  unpack(length: number): void;
  free(): void;
}

/** @internal The memory of one run. It is out of date while the run is the one in the machine. */
export interface Seat {
  packed: Float64Array;
  /** Whether it was started from a state. */
  readonly resumed: boolean;
}

/** The most slots that a result or a packed run takes besides those of its rules and places. */
const HEADER_SLOTS = 4;

/**
 * @internal
 * Shares one machine among all runs of a policy. Finalizers do not run in a synchronous loop, so runs hold no wasm
 * memory: the run that stepped last stays in the machine, and is packed into its seat when another takes over.
 */
export class Host<M extends Machine> {
  readonly inventory: Inventory;
  readonly reader: MetricReader;
  /** Slots enough for a result or a packed run. */
  readonly room: number;
  readonly #fresh: Float64Array;
  #machine: M | undefined;
  #seated: Seat | undefined;

  constructor(machine: M) {
    this.#machine = machine;
    this.inventory = machine.inventory();
    this.inventory.places = this.inventory.places.map(asKey);
    const { rules, places, metrics, readsLayers } = this.inventory;
    this.reader = new MetricReader(metrics, readsLayers);
    this.room = HEADER_SLOTS + 2 * (rules.length + places.length);
    this.#fresh = this.#pack(machine).slice();
  }

  get machine(): M {
    if (!this.#machine) throw new ConfigError("the policy has been disposed; load it again");
    return this.#machine;
  }

  newSeat(state: unknown): Seat {
    const seat = { packed: this.#fresh, resumed: state !== undefined && state !== null };
    if (seat.resumed) {
      const json = JSON.stringify(state) ?? "null";
      this.seat(seat).restore(json);
    }
    return seat;
  }

  /** The machine, with this run in it. This uses the slots. */
  seat(seat: Seat): M {
    const machine = this.machine;
    if (this.#seated !== seat) this.#swap(machine, seat);
    return machine;
  }

  /** Puts the values of a step in the slots, and gives the number of slots that the step may use. */
  send(values: readonly number[]): number {
    const room = Math.max(this.room, values.length);
    const slots = numberSlots(room);
    for (let at = 0; at < values.length; at++) slots[at] = values[at] as number;
    return room;
  }

  dispose(): void {
    this.#machine?.free();
    this.#machine = undefined;
  }

  #swap(machine: M, seat: Seat): void {
    const leaving = this.#seated;
    if (leaving) {
      const packed = this.#pack(machine);
      if (leaving.packed !== this.#fresh && leaving.packed.length === packed.length) leaving.packed.set(packed);
      else leaving.packed = packed.slice();
    }
    numberSlots(this.room).set(seat.packed);
    machine.unpack(seat.packed.length);
    this.#seated = seat;
  }

  #pack(machine: M): Float64Array {
    numberSlots(this.room);
    const length = machine.pack(this.room);
    // Asked for again, because the call may have grown the memory.
    return numberSlots(this.room).subarray(0, length);
  }
}
