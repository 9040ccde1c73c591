import type { ProtocolExplanation, ProtocolState } from "../generated/huncho.js";
import { checkedText, type SourceOptions } from "../source.js";
import { optionalText } from "../values.js";
import * as wasm from "../wasm/index.js";
import { numberSlots } from "../wasm/slots.js";
import { Host } from "./host.js";
import { MetricPolicy } from "./loaded.js";
import type { Metrics } from "./metrics.js";
import { netResult, type ProtocolStep } from "./output.js";
import { MetricRun } from "./run.js";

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
    return new ProtocolRun(this, state, this.#host);
  }
}

/** A started net, with its tokens. */
export class ProtocolRun extends MetricRun<Protocol, ProtocolState> {
  readonly #host: Host<wasm.ProtocolMachine>;

  /** @internal */
  constructor(policy: Protocol, state: ProtocolState | null | undefined, host: Host<wasm.ProtocolMachine>) {
    super(policy, state);
    this.#host = host;
  }

  /** Fires the first transition whose guard passes and whose inputs are there, if there is one. */
  step<M extends Metrics<M>>(metrics: M): ProtocolStep {
    const host = this.#host;
    const values = host.reader.values(metrics);
    host.machine.step(this.seat(), host.send(values));
    return netResult(numberSlots(host.room), host.inventory);
  }

  /** Says why each transition would or would not fire. It changes nothing. */
  explain<M extends Metrics<M>>(metrics: M): ProtocolExplanation {
    const present = this.#host.reader.present(metrics);
    return this.#host.machine.explain(this.seat(), ...present);
  }
}

/** Loads YAML or JSON that holds `protocol_net`. */
export function loadProtocol(text: string, options: SourceOptions = {}): Protocol {
  return new Protocol(
    new Host(new wasm.ProtocolMachine(checkedText(text, "loadProtocol"), optionalText(options.file))),
  );
}
