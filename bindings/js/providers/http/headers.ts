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

const entriesOf = (layer: HeaderMap | undefined): [string, string | undefined][] =>
  layer instanceof Headers ? [...layer] : Object.entries(layer ?? {});

/** The values of those `headers` that look like credentials, without a scheme such as `Bearer`. */
export function credentialsIn(headers: HeaderMap | undefined): string[] {
  return entriesOf(headers)
    .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
    .map(([, value = ""]) =>
      String(value)
        .trim()
        .replace(/^\w+ +/, ""),
    );
}
