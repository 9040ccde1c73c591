const waiting = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `react` when `signal` aborts, or at once if it has, until the function returned is called.
 * Calls that share a signal share one listener, because Node warns of a leak past ten.
 */
export function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (!signal || signal.aborted) {
    if (signal) react();
    return () => {};
  }
  const reactions = waiting.get(signal) ?? new Set();
  if (!waiting.has(signal)) {
    waiting.set(signal, reactions);
    const reactAll = () => {
      for (const reaction of reactions) reaction();
    };
    signal.addEventListener("abort", reactAll, { once: true });
  }
  reactions.add(react);
  return () => reactions.delete(react);
}

/** Settles as `work` does, or with the signal's reason as soon as it aborts, even if the work takes no notice. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const release = onAbort(signal, () => reject(signal?.reason));
    work.then(resolve, reject).finally(release);
  });
}

/** Runs `work` with a controller of its own, which also aborts when `signal` does. */
export async function withController<T>(
  signal: AbortSignal | undefined,
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const release = onAbort(signal, () => controller.abort(signal?.reason));
  try {
    return await unlessAborted(work(controller), controller.signal);
  } finally {
    release();
  }
}

export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  const { promise: elapsed, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  await unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
