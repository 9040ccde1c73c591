import { ConfigError } from "../../errors.js";
import type { Provider } from "../../model/types.js";
import { messageOf } from "../../values.js";

const MASK = "[redacted]";

/** A shorter key is a placeholder such as "none", and may well be part of an ordinary word or label. */
const SHORTEST_REAL_KEY = 8;

/** How far an error's properties and causes are searched for a key. What lies deeper may hold one, so it is dropped. */
const SEARCH_DEPTH = 32;

export interface KeySource {
  provider: string;
  factory: string;
  variable: string;
}

/** `key` without the spaces or line break that files leave around it. Empty means unset. */
export function tidyKey(provider: string, key: unknown): string | undefined {
  if (key === undefined || key === null) return undefined;
  if (typeof key === "string" && /^[ -~]*$/.test(key.trim())) return key.trim() || undefined;
  throw new ConfigError(`${provider}: the API key must be one line of ASCII text; copy it again`);
}

/** The key given as an option, or else the one in the environment. */
export function requiredKey({ provider, factory, variable }: KeySource, option: string | undefined): string {
  const key = tidyKey(provider, option) ?? tidyKey(provider, globalThis.process?.env?.[variable]);
  if (key === undefined) throw new ConfigError(`${provider}: set ${variable} or pass apiKey to ${factory}`);
  return key;
}

/** Runs `authorize` when `provider` is asked for a model, until it succeeds: a missing key is an error there and then. */
export function authorizing(provider: Provider, authorize: () => void): Provider {
  let isAuthorized = false;
  return new Proxy(provider, {
    apply(target, _, [id]) {
      if (!isAuthorized) authorize();
      isAuthorized = true;
      return target(id);
    },
  });
}

/** Takes keys out of whatever a server or `fetch` hands back, since either may quote the request. */
export class Redactor {
  readonly #realKeys: string[];
  readonly #pattern: RegExp | undefined;

  constructor(secrets: readonly string[]) {
    const spellings = secrets.filter(Boolean).flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      return [secret, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(secret)];
    });
    const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
    const patterns = longestFirst.map((spelling) => {
      const literal = RegExp.escape(spelling);
      return spelling.length < SHORTEST_REAL_KEY ? `(?<!\\w)${literal}(?!\\w)` : literal;
    });
    this.#realKeys = longestFirst.filter((spelling) => spelling.length >= SHORTEST_REAL_KEY);
    this.#pattern = patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, MASK) : text;
  }

  /** Parses a reply. Its strings may end up in a journal. */
  json(text: string): unknown {
    if (!this.#realKeys.some((key) => text.includes(key))) return JSON.parse(text);
    return JSON.parse(text, (_, value) => (typeof value === "string" ? this.text(value) : value));
  }

  /** `thrown` itself, or only its redacted message if a key is anywhere within it. */
  error(thrown: unknown): unknown {
    if (!this.#holdsKey(thrown, SEARCH_DEPTH, new Set())) return thrown;
    return new Error(this.text(messageOf(thrown)));
  }

  #holdsKey(value: unknown, depth: number, seen: Set<unknown>): boolean {
    if (typeof value === "string") return this.text(value) !== value;
    if (typeof value !== "object" || value === null || seen.has(value)) return false;
    if (depth === 0) return true;
    seen.add(value);
    const parts: unknown[] = Object.values(value);
    if (value instanceof Error) parts.push(value.message, value.cause, (value as AggregateError).errors);
    if (value instanceof Headers || value instanceof Map) parts.push([...value]);
    if (value instanceof Request) parts.push(value.headers);
    return parts.some((part) => this.#holdsKey(part, depth - 1, seen));
  }
}
