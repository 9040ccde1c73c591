let last = { ms: Number.NaN, text: "" };

/** The time in ISO 8601. Formatting it costs as much as deciding, so it is done once a millisecond. */
export function timestamp(): string {
  const ms = Date.now();
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}
