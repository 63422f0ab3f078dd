/** `2026-02-06T14:42:07+09:00`: the local time, with its offset. */
export function localTime(now: Date): string {
  const offset = -Math.round(now.getTimezoneOffset());
  const clock = new Date(now.getTime() + offset * 60_000).toISOString().slice(0, 19);
  const zone = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  return `${clock}${offset < 0 ? "-" : "+"}${zone}`;
}

const AS_STORED = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d$/;
const DATE_TIME =
  /^(\d{4})[-/.](\d\d)[-/.](\d\d)(?:[T _](\d\d?)(:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(?:(Z|UTC|GMT)|([+-]\d\d):?(\d\d)?|[A-Z]{3,4})?)?$/;

/** A written time as ISO 8601, or null where it has no usable date. */
export function toIso(time: unknown): string | null {
  if (typeof time !== "string") return null;
  if (AS_STORED.test(time)) return Number.isNaN(Date.parse(time)) ? null : time;
  if (/^\d{10}(?:\d{3})?$/.test(time)) return new Date(Number(time.padEnd(13, "0"))).toISOString();
  const match = DATE_TIME.exec(time);
  if (!match) {
    // With the month in letters, as `date` prints it, the order of day and month is in no doubt.
    const spelled = time.length < 64 && /\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec).*\b\d{4}\b/.test(time);
    return spelled ? new Date(time).toJSON() : null;
  }
  const [, year, month, day, hour, rest, utc, zoneHours, zoneMinutes = "00"] = match;
  const zone = utc ? "Z" : zoneHours ? `${zoneHours}:${zoneMinutes}` : "";
  const iso = `${year}-${month}-${day}${hour ? `T${hour.padStart(2, "0")}${rest}${zone}` : ""}`;
  return Number.isNaN(Date.parse(iso)) ? null : iso;
}
