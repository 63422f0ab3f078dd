export const DAY_MS = 24 * 60 * 60_000;

const UNITS: readonly [name: RegExp, seconds: number][] = [
  [/^(?:s|secs?|seconds?)$/, 1],
  [/^(?:m|mins?|minutes?)$/, 60],
  [/^(?:h|hrs?|hours?)$/, 60 * 60],
  [/^(?:d|days?)$/, 24 * 60 * 60],
  [/^(?:w|weeks?)$/, 7 * 24 * 60 * 60],
  [/^(?:mo|months?)$/, 30 * 24 * 60 * 60],
];
const PART = /(\d+(?:\.\d+)?) ?([a-z]+) ?/gy;

/** The milliseconds in a text such as "2h", "1h30m" or "3 days". Undefined for any other, such as a bare number. */
export function parseDuration(text: string): number | undefined {
  const spelled = text.trim().toLowerCase();
  const parts = [...spelled.matchAll(PART)];
  if (spelled === "" || spelled.replace(PART, "") !== "") return undefined;
  const secondsIn = (unit = ""): number => UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN;
  const seconds = parts.reduce((sum, [, count, unit]) => sum + Number(count) * secondsIn(unit), 0);
  return Number.isNaN(seconds) ? undefined : seconds * 1000;
}

export const SINCE_ADVICE = "Give an age such as 30m, 12h, 7d or 2w, or a date such as 2026-03-02.";

/** The time that an age or a date stands for. */
export function parseSince(text: string): Date | undefined {
  const age = parseDuration(text);
  if (age !== undefined) return new Date(Math.max(0, Date.now() - age));
  const day = text.slice(0, 10);
  const date = new Date(text === day ? `${day}T00:00` : text);
  // JavaScript takes 31 February for a day in March.
  return new Date(day).toJSON()?.slice(0, 10) === day && !Number.isNaN(date.getTime()) ? date : undefined;
}
