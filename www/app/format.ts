const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { maximumFractionDigits: 4, useGrouping: false });
const share = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });
const moment = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
  timeZone: "UTC",
});

export const count = (n: number): string => whole.format(n);
export const decimal = (n: number): string => short.format(n);
export const score = (n: number | undefined): string => (Number.isFinite(n) ? (n as number).toFixed(2) : "–");
export const percent = (part: number, of: number): string => share.format(of > 0 ? part / of : 0);
export const signed = (n: number): string => (n === 0 ? "±0" : `${n > 0 ? "+" : "−"}${count(Math.abs(n))}`);
export const counted = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const when = (t: string): string =>
  Number.isNaN(Date.parse(t)) ? t.slice(0, 24) : moment.format(Date.parse(t));

/** A count by a name from a journal, which may be `constructor`. */
export const own = <T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;
