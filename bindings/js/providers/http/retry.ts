const FIRST_WAIT_MS = 400;
const LONGEST_BACKOFF_MS = 8000;
const JITTER = 0.25;

/** A server that asks for a longer wait is not retried: the caller is better off knowing now. */
const LONGEST_REQUESTED_WAIT_MS = 60_000;

/** 501 and 505 say that the server will never understand the request. */
export const isPassing = (status: number): boolean =>
  status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);

const amount = (text: string | null): number => (text?.trim() ? Number(text) : Number.NaN);

function requestedWait(headers: Headers): number | undefined {
  const after = headers.get("retry-after");
  // `Date.parse` finds a year in a bare number, and an HTTP date always has letters.
  const untilDate = after && /[a-z]/i.test(after) ? Date.parse(after) - Date.now() : Number.NaN;
  return [amount(headers.get("retry-after-ms")), amount(after) * 1000, untilDate].find((ms) => ms >= 0);
}

/** How long to wait after `attempts` have failed, the last with `headers`. Undefined means give up. */
export function waitAfter(attempts: number, headers: Headers | undefined): number | undefined {
  const requested = headers && requestedWait(headers);
  if (requested !== undefined) return requested <= LONGEST_REQUESTED_WAIT_MS ? requested : undefined;
  return Math.min(LONGEST_BACKOFF_MS, FIRST_WAIT_MS * 2 ** (attempts - 1)) * (1 - JITTER * Math.random());
}
