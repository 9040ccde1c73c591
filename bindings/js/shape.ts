type Flat<T> = { [K in keyof T]: T[K] } & {};
type Renamed<T, M> = { [K in keyof T as K extends keyof M ? (M[K] extends string ? M[K] : K) : K]: T[K] };
type Entries = readonly (readonly [string, unknown])[];

/** Whether cutting `text` at `index` would split a surrogate pair. */
const splitsPair = (text: string, index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff;

function truncated(text: string, kept: number): string {
  let headEnd = Math.ceil(kept / 2);
  let tailStart = text.length - Math.floor(kept / 2);
  if (splitsPair(text, headEnd)) headEnd--;
  if (splitsPair(text, tailStart)) tailStart++;
  return `${text.slice(0, headEnd)}[...${tailStart - headEnd} omitted...]${text.slice(tailStart)}`;
}

/** Builds what a model is shown, a step at a time. Each step gives a new shape and works on top-level keys only. */
export class Shape<T extends object> {
  readonly #value: Record<string, unknown>;

  /** @internal */
  constructor(value: object) {
    this.#value = { ...value };
  }

  /** Keeps only `keys`, in that order. */
  pick<K extends keyof T & string>(...keys: K[]): Shape<Pick<T, K>> {
    return fromEntries(keys.map((key) => [key, this.#own(key)]));
  }

  omit<K extends keyof T & string>(...keys: K[]): Shape<Omit<T, K>> {
    return fromEntries(Object.entries(this.#value).filter(([key]) => !keys.includes(key as K)));
  }

  /** Renames keys in place. If two end up with one name, the later value wins. */
  rename<const M extends { [K in keyof T]?: string }>(
    names: M & Record<Exclude<keyof M, keyof T>, never>,
  ): Shape<Renamed<T, M>> {
    const renamed = new Map<string, string | undefined>(Object.entries(names));
    return fromEntries(Object.entries(this.#value).map(([key, value]) => [renamed.get(key) ?? key, value]));
  }

  /** Sets each of `keys` to `"[redacted]"`. */
  redact<K extends keyof T & string>(...keys: K[]): Shape<Flat<Omit<T, K> & Record<K, string>>> {
    return fromEntries([...Object.entries(this.#value), ...keys.map((key) => [key, "[redacted]"] as const)]);
  }

  add<K extends string, V>(key: K, value: V): Shape<Flat<Omit<T, K> & Record<K, V>>> {
    return new Shape({ ...this.#value, [key]: value });
  }

  /** Keeps at most `max` UTF-16 units of a string, half from each end, and says how many it left out. */
  truncate(key: keyof T & string, max: number): Shape<T> {
    const [text, kept] = [this.#own(key), Math.floor(max)];
    const isTooLong = typeof text === "string" && kept >= 0 && text.length > kept;
    return new Shape(isTooLong ? { ...this.#value, [key]: truncated(text, kept) } : this.#value);
  }

  build(): Flat<T> {
    return { ...this.#value } as T;
  }

  #own(key: string): unknown {
    return Object.hasOwn(this.#value, key) ? this.#value[key] : undefined;
  }
}

const fromEntries = <T extends object>(entries: Entries): Shape<T> => new Shape(Object.fromEntries(entries));

/** Starts from a shallow copy of `value`. */
export function shape<T extends object>(value: T): Shape<T> {
  return new Shape(value);
}
