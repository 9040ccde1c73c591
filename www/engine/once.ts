const kept = new WeakMap<object, Map<string, unknown>>();

/** Keeps, as long as `owner` lives, what does not depend on a threshold and so stays true while a slider moves. */
export function once<T>(owner: object, key: readonly unknown[], work: () => T): T {
  return kept.getOrInsert(owner, new Map()).getOrInsertComputed(JSON.stringify(key), work) as T;
}
