import type { ProtocolExplanation, ProtocolState } from "../generated/huncho.js";
import { wasm } from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import { Host, type Seat } from "./host.js";
import { checkText } from "./input.js";
import { MetricPolicy } from "./loaded.js";
import type { Metrics } from "./metrics.js";
import { netResult, type ProtocolStep } from "./output.js";

/** A loaded protocol net. */
export class Protocol extends MetricPolicy {
  readonly kind = "protocol";
  readonly #host: Host<wasm.ProtocolMachine>;

  /** @internal */
  constructor(host: Host<wasm.ProtocolMachine>) {
    super(host);
    this.#host = host;
  }

  /** A run of its own: with the initial tokens, or continuing from what `state()` gave. */
  start(state?: ProtocolState | null): ProtocolRun {
    return new ProtocolRun(this, this.#host, this.#host.newSeat(state));
  }
}

/** A started net, with its tokens. */
export class ProtocolRun {
  /** The net that it runs. */
  readonly policy: Protocol;
  readonly #host: Host<wasm.ProtocolMachine>;
  readonly #seat: Seat;

  /** @internal */
  constructor(policy: Protocol, host: Host<wasm.ProtocolMachine>, seat: Seat) {
    this.policy = policy;
    this.#host = host;
    this.#seat = seat;
  }

  /** Fires the first transition whose guard passes and whose inputs are there, if there is one. */
  step<M extends Metrics<M>>(metrics: M): ProtocolStep {
    const host = this.#host;
    const values = host.reader.values(metrics);
    host.seat(this.#seat).step(host.send(values));
    return netResult(numberSlots(host.room), host.inventory);
  }

  /** Says why each transition would or would not fire. It changes nothing. */
  explain<M extends Metrics<M>>(metrics: M): ProtocolExplanation {
    const present = this.#host.reader.present(metrics);
    return this.#host.seat(this.#seat).explain(...present);
  }

  /** @internal */
  get resumed(): boolean {
    return this.#seat.resumed;
  }

  /** What it remembers, as plain JSON for `start`. */
  state(): ProtocolState {
    return this.#host.seat(this.#seat).state();
  }
}

/** Loads YAML or JSON that holds `protocol_net`. */
export function loadProtocol(text: string): Protocol {
  return new Protocol(new Host(new wasm.ProtocolMachine(checkText("loadProtocol", text))));
}
