import { onAbort } from "../abort.js";

interface Waiter {
  /** Undefined once it has given up. */
  start: (() => void) | undefined;
  next: Waiter | undefined;
}

interface Line {
  first: Waiter | undefined;
  last: Waiter | undefined;
}

/** Lets the calls on one key run whole and in order. A key with no call under way takes no memory. */
export class Turns {
  readonly #lines = new Map<string, Line>();

  /** Takes the key's turn: at once, or when the promise resolves. If `signal` aborts first, the turn is never had. */
  take(key: string, signal: AbortSignal | undefined): Promise<void> | undefined {
    const line = this.#lines.get(key);
    if (!line) {
      this.#lines.set(key, { first: undefined, last: undefined });
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const waiter: Waiter = { start: undefined, next: undefined };
      const release = onAbort(signal, () => {
        waiter.start = undefined;
        reject(signal?.reason);
      });
      waiter.start = () => {
        release();
        resolve();
      };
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
