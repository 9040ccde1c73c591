import { ConfigError } from "../../errors.js";

export type HeaderMap = Readonly<Record<string, string>>;

/** Later layers win, however they spell a name. A header that cannot be sent is refused without showing its value. */
export function mergeHeaders(provider: string, ...layers: (HeaderMap | undefined)[]): Record<string, string> {
  const merged = new Map<string, [name: string, value: string]>();
  for (const [name, value] of layers.flatMap(entriesOf)) {
    if (value === undefined) continue;
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || !/^[\t -~\x80-\xff]*$/.test(String(value).trim())) {
      throw new ConfigError(`${provider}: header ${JSON.stringify(name)} has a character that HTTP cannot carry`);
    }
    merged.set(name.toLowerCase(), [name, String(value).trim()]);
  }
  return Object.fromEntries(merged.values());
}

/** A `Headers`, a `Map` or a list of pairs has its entries as items, not as properties. */
const entriesOf = (layer: HeaderMap | Iterable<[string, string]> | undefined): [string, string | undefined][] =>
  layer && Symbol.iterator in Object(layer) ? [...(layer as Iterable<[string, string]>)] : Object.entries(layer ?? {});

/** The values in `headers` and in the query of `url` that look like credentials, without a scheme such as `Bearer`. */
export function credentialsIn(headers: HeaderMap | undefined, url: string): string[] {
  const query = /\?([^#]*)/.exec(url)?.[1] ?? "";
  // A server may quote the query as it was sent, or as it read it.
  const asSent = query.split("&").map((pair) => pair.split(/=(.*)/s) as [string, string?]);
  return [...entriesOf(headers), ...new URLSearchParams(query), ...asSent]
    .filter(([name]) => /auth|key|token|secret|cookie|password|^sig/i.test(name))
    .map(([, value = ""]) =>
      String(value)
        .trim()
        .replace(/^\w+ +/, ""),
    );
}
