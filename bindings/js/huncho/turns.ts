interface Waiter {
  /** Undefined once it has given up. */
  start: (() => void) | undefined;
  next: Waiter | undefined;
}

interface Line {
  first: Waiter | undefined;
  last: Waiter | undefined;
}

/** Rejects with the signal's reason as soon as it aborts, whether or not `work` heeds it. */
export function abortable<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Lets the calls on one key run whole and in order. A key with no call under way takes no memory. */
export class Turns {
  readonly #lines = new Map<string, Line>();

  /** Takes the key's turn: at once, or when the promise resolves. If that rejects, the turn was never had. */
  take(key: string, signal: AbortSignal | undefined): Promise<void> | undefined {
    const line = this.#lines.get(key);
    if (!line) {
      this.#lines.set(key, { first: undefined, last: undefined });
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        waiter.start = undefined;
        reject(signal?.reason);
      };
      const start = (): void => {
        signal?.removeEventListener("abort", giveUp);
        resolve();
      };
      const waiter: Waiter = { start, next: undefined };
      signal?.addEventListener("abort", giveUp, { once: true });
      if (line.first && line.last) line.last.next = waiter;
      else line.first = waiter;
      line.last = waiter;
    });
  }

  /** Ends the key's turn, and starts the next call that still waits. */
  pass(key: string): void {
    const line = this.#lines.get(key) as Line;
    let waiter = line.first;
    while (waiter && !waiter.start) waiter = waiter.next;
    line.first = waiter?.next;
    if (waiter) waiter.start?.();
    else this.#lines.delete(key);
  }
}
