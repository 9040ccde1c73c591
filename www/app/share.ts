// The three ways to take a result away. None of them holds anything from the journal.
import type { Outline } from "huncho-wasm";
import { compressToEncodedURIComponent, decompressFromEncodedURIComponent } from "lz-string";

const PREFIX = "#policy=";

/** The policy is in the fragment, which a browser sends to no server. */
export const linkTo = (text: string): string =>
  `${location.origin}${location.pathname}${PREFIX}${compressToEncodedURIComponent(text)}`;

export function sharedPolicy(hash: string): string {
  const text = decompressFromEncodedURIComponent(hash.slice(PREFIX.length));
  if (!text) throw new Error("The link's policy is cut short or damaged; ask for the link again.");
  return text;
}

/** In a literal, a quoted `__proto__` would still set the prototype. */
function keyOf(outcome: string): string {
  if (outcome === "__proto__") return '["__proto__"]';
  return /^[a-z_$][\w$]*$/i.test(outcome) ? outcome : JSON.stringify(outcome);
}

/** The call that gives the `original` policy these thresholds, if one can. With none changed, it spells out all. */
export function withCall(outline: Outline, original: Outline | undefined): string | undefined {
  const pairsOf = (from: Outline | undefined, outcome: string): string[] =>
    (from?.clauses ?? []).flatMap(({ thresholds: at, ...clause }) =>
      at && clause.outcome === outcome ? `{ enter: ${at.enter}, exit: ${at.exit ?? at.enter} }` : [],
    );
  const all = [...new Set(outline.clauses.filter(({ thresholds }) => thresholds).map(({ outcome }) => outcome))];
  const changed = all.filter((outcome) => `${pairsOf(outline, outcome)}` !== `${pairsOf(original, outcome)}`);
  const listed = changed.length > 0 ? changed : all;
  // `with` gives every clause of an outcome the same pair.
  if (listed.length === 0 || listed.some((outcome) => new Set(pairsOf(outline, outcome)).size > 1)) return undefined;
  return `.with({ ${listed.map((outcome) => `${keyOf(outcome)}: ${pairsOf(outline, outcome)[0]}`).join(", ")} })`;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
