import { KeyWalk } from "../key-walk.js";
import { asKey, described, isObject, isOwnKey, isThenable } from "../values.js";

/** Numbers by name. Only own properties count, and `null` or `undefined` is missing. */
export type Metrics<M = Record<string, unknown>> = object & { readonly [Name in keyof M]: number | null | undefined };

function metricOf(metrics: object, name: string): number | undefined {
  const value = isOwnKey(metrics, name) ? (metrics as Record<string, unknown>)[name] : undefined;
  return typeof value === "number" ? value : missing(name, value);
}

function missing(name: string, value: unknown): undefined {
  if (value === undefined || value === null) return undefined;
  throw new TypeError(`the metric ${JSON.stringify(name)} must be a number, not ${described(value)}`);
}

function refuse(what: string): never {
  throw new TypeError(`metrics must be a plain object of numbers, not ${what}`);
}

/** Refuses what only passes for metrics that are all missing. A net, unlike rules, takes its metrics bare. */
function checkEmpty(metrics: Record<string, unknown>): void {
  if (metrics instanceof Map) refuse("a Map");
  if (isThenable(metrics)) refuse("a promise");
  if (isObject(metrics.metrics)) refuse("one wrapped in { metrics }");
}

const layerNames: string[] = [];

const layerName = (index: number): string => (layerNames[index] ??= asKey(`R_${index}`));

/** @internal Reads the metrics that one policy needs. */
export class MetricReader {
  readonly #keys: KeyWalk;
  readonly #readsLayers: boolean;
  /** Out on loan during a read, because a getter may take a step of its own. */
  #spare: number[] | undefined;

  constructor(names: readonly string[], readsLayers: boolean) {
    this.#keys = new KeyWalk(names);
    this.#readsLayers = readsLayers;
  }

  /** The value of each name, with NaN for a missing one, and then the layers. It holds until the next read. */
  values(metrics: object): readonly number[] {
    if (!isObject(metrics)) refuse(described(metrics));
    const { names } = this.#keys;
    const values = this.#spare ?? names.map(() => Number.NaN);
    this.#spare = undefined;
    for (let at = 0; at < names.length; at++) values[at] = Number.NaN;
    let found = this.#keys.suits(metrics) ? this.#walk(metrics, values) : 0;
    if (found < names.length) found += this.#lookUp(metrics, values);
    if (this.#readsLayers) found += this.#appendLayers(metrics, values);
    if (found === 0) checkEmpty(metrics);
    this.#spare = values;
    return values;
  }

  /** The names and values of those that are present, since an explanation tells a missing metric from NaN. */
  present(metrics: object): [names: string[], values: Float64Array] {
    if (!isObject(metrics)) refuse(described(metrics));
    const found = new Map<string, number>();
    const take = (name: string): boolean => {
      const value = metricOf(metrics, name);
      if (value !== undefined) found.set(name, value);
      return value !== undefined;
    };
    for (const name of this.#keys.names) take(name);
    for (let layer = 0; this.#readsLayers && take(layerName(layer));) layer++;
    if (found.size === 0) checkEmpty(metrics);
    return [[...found.keys()], Float64Array.from(found.values())];
  }

  /** Takes the numbers among the enumerable keys, and counts them. */
  #walk(metrics: Record<string, unknown>, values: number[]): number {
    const keys = this.#keys;
    let at = 0;
    let found = 0;
    for (const key in metrics) {
      const position = keys.positionOf(key, at++);
      if (position < 0 || !isOwnKey(metrics, key)) continue;
      const value = metrics[key];
      if (typeof value !== "number") continue;
      values[position] = value;
      found++;
    }
    return found;
  }

  /** Looks for each name that has no value yet, and counts those found. */
  #lookUp(metrics: object, values: number[]): number {
    const { names } = this.#keys;
    let found = 0;
    for (let at = 0; at < names.length; at++) {
      const value = Number.isNaN(values[at]) ? metricOf(metrics, names[at] as string) : undefined;
      if (value === undefined) continue;
      values[at] = value;
      found++;
    }
    return found;
  }

  #appendLayers(metrics: object, values: number[]): number {
    const first = this.#keys.names.length;
    let end = first;
    for (let value = metricOf(metrics, layerName(0)); value !== undefined;) {
      values[end++] = value;
      value = metricOf(metrics, layerName(end - first));
    }
    if (values.length !== end) values.length = end;
    return end - first;
  }
}
