import { ConfigError } from "./errors.js";
import { described, setOwn } from "./values.js";

type Flat<T> = { [K in keyof T]: T[K] } & {};
type Renamed<T, M> = { [K in keyof T as K extends keyof M ? (M[K] extends string ? M[K] : K) : K]: T[K] };

/** Whether cutting `text` at `index` would split a surrogate pair. */
const splitsPair = (text: string, index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff;

function truncated(text: string, kept: number): string {
  let headEnd = Math.ceil(kept / 2);
  let tailStart = text.length - Math.floor(kept / 2);
  if (splitsPair(text, headEnd)) headEnd--;
  if (splitsPair(text, tailStart)) tailStart++;
  return `${text.slice(0, headEnd)}[...${tailStart - headEnd} omitted...]${text.slice(tailStart)}`;
}

/** A list in place of a key would hide nothing, and say nothing. */
function checked(keys: readonly unknown[], step: string): string[] {
  return keys.map((key) => {
    if (typeof key === "string" || typeof key === "number") return String(key);
    throw new ConfigError(`${step}: a key is ${described(key)}; give each by itself, as in ${step}("card", "ssn")`);
  });
}

/** Builds what a model is shown, a step at a time. Each step gives a new shape and works on top-level keys only. */
export class Shape<T extends object> {
  readonly #value: Record<string, unknown>;

  /** @internal Nothing may change `value` afterwards. */
  constructor(value: Record<string, unknown>) {
    this.#value = value;
  }

  /** Keeps only `keys`, in that order. */
  pick<K extends keyof T & string>(...keys: K[]): Shape<Pick<T, K>> {
    return this.#taking(checked(keys, "pick"));
  }

  omit<K extends keyof T & string>(...keys: K[]): Shape<Omit<T, K>> {
    const omitted = new Set(checked(keys, "omit"));
    return this.#taking(Object.keys(this.#value).filter((key) => !omitted.has(key)));
  }

  /** Renames keys in place. If two end up with one name, the later value wins. */
  rename<const M extends { [K in keyof T]?: string }>(
    names: M & Record<Exclude<keyof M, keyof T>, never>,
  ): Shape<Renamed<T, M>> {
    const renamed = new Map<string, string | undefined>(Object.entries(names));
    return this.#taking(Object.keys(this.#value), renamed);
  }

  /** Sets each of `keys` to `"[redacted]"`. */
  redact<K extends keyof T & string>(...keys: K[]): Shape<Flat<Omit<T, K> & Record<K, string>>> {
    return this.#setting(checked(keys, "redact"), "[redacted]");
  }

  add<K extends string, V>(key: K, value: V): Shape<Flat<Omit<T, K> & Record<K, V>>> {
    return this.#setting([key], value);
  }

  /** Keeps at most `max` UTF-16 units of a string, half from each end, and says how many it left out. */
  truncate(key: keyof T & string, max: number): Shape<T> {
    const [text, kept] = [this.#own(key), Math.floor(max)];
    const isTooLong = typeof text === "string" && kept >= 0 && text.length > kept;
    return isTooLong ? this.#setting([key], truncated(text, kept)) : new Shape(this.#value);
  }

  build(): Flat<T> {
    return { ...this.#value } as T;
  }

  #taking<U extends object>(keys: readonly string[], renamed?: ReadonlyMap<string, string | undefined>): Shape<U> {
    const taken = {};
    for (const key of keys) setOwn(taken, renamed?.get(key) ?? key, this.#own(key));
    return new Shape(taken);
  }

  #setting<U extends object>(keys: readonly string[], value: unknown): Shape<U> {
    const copy = { ...this.#value };
    for (const key of keys) setOwn(copy, key, value);
    return new Shape(copy);
  }

  #own(key: string): unknown {
    return Object.hasOwn(this.#value, key) ? this.#value[key] : undefined;
  }
}

/** Starts from a shallow copy of `value`. */
export function shape<T extends object>(value: T): Shape<T> {
  return new Shape({ ...value } as Record<string, unknown>);
}
