const kept = new WeakMap<object, Map<string, unknown>>();

/** Keeps, as long as `owner` lives, what does not depend on a threshold and so stays true while a slider moves. */
export function once<T>(owner: object, key: readonly unknown[], work: () => T): T {
  const known = kept.get(owner) ?? new Map();
  kept.set(owner, known);
  const text = JSON.stringify(key);
  if (!known.has(text)) known.set(text, work());
  return known.get(text);
}
