import type { Diagnostic } from "../generated/huncho.js";
import { isObject } from "../values.js";
import type { Host, Machine } from "./host.js";

export interface MetricCheckOptions {
  /** The names of the metrics that will be supplied. Whatever reads another is then a finding. */
  metrics?: Iterable<string> | undefined;
}

/**
 * What loaded rules, nets and supervisors have in common. Their memory is freed when they and their runs are garbage,
 * or at once by `using` or `[Symbol.dispose]()`.
 */
export abstract class MetricPolicy implements Disposable {
  abstract readonly kind: "rules" | "protocol" | "supervisor";
  /** The file's top-level `name`, which marks its records in a journal. */
  readonly name: string | undefined;
  /** The names of its rules, in file order. */
  readonly rules: readonly string[];
  /** The names of its transitions, in file order. They may repeat. */
  readonly transitions: readonly string[];
  /** The names of its places, in file order. */
  readonly places: readonly string[];
  /** The metrics that a step reads. */
  readonly metrics: readonly string[];
  /** Whether a step also reads `R_0`, `R_1` and so on, up to the first that is missing. */
  readonly readsLayers: boolean;
  readonly #host: Host<Machine>;

  /** @internal */
  constructor(host: Host<Machine>) {
    const { rules, transitions, places, metrics, readsLayers } = host.inventory;
    this.name = host.inventory.name ?? undefined;
    this.rules = Object.freeze([...rules]);
    this.transitions = Object.freeze([...transitions]);
    this.places = Object.freeze([...places]);
    this.metrics = Object.freeze([...metrics]);
    this.readsLayers = readsLayers;
    this.#host = host;
  }

  /** @internal */
  get host(): Host<Machine> {
    return this.#host;
  }

  /** Finds what loads but cannot work as its author meant. */
  check(options: MetricCheckOptions = {}): Diagnostic[] {
    const misuse = () => new TypeError('check: give the names of the metrics as { metrics: ["error_rate"] }');
    if (!isObject(options) || Object.keys(options).some((key) => key !== "metrics")) throw misuse();
    const { metrics } = options as MetricCheckOptions;
    if (metrics === undefined) return this.#host.machine.check();
    if (typeof metrics !== "object" || typeof metrics?.[Symbol.iterator] !== "function") throw misuse();
    const names = [...metrics];
    if (names.some((name) => typeof name !== "string")) throw misuse();
    return this.#host.machine.check(names);
  }

  [Symbol.dispose](): void {
    this.#host.dispose();
  }
}
