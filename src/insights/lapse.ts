import { KhalaError } from "../errors.ts";
import type { InsightEntry } from "../format/entries.ts";
import { localTime, toIso } from "../format/time.ts";
import { clockOffsets } from "../sessions/remote-clocks.ts";
import type { Place } from "../store/place.ts";
import { DAY_MS, parseDuration } from "../text/duration.ts";
import { quoted } from "../text/quote.ts";

// An insight that was shared for a while stores its end as `until`. Nothing is written when that time passes.

const LONGEST_MS = 10 * 365 * DAY_MS;

/** The `until` of an insight that holds for this long from now. */
export function untilAfter(duration: string): string {
  const ms = parseDuration(String(duration)) ?? 0;
  // Stored times have whole seconds, and rounding down would end it early.
  if (ms > 0 && ms <= LONGEST_MS) return localTime(new Date(Math.ceil((Date.now() + ms) / 1000) * 1000));
  const advice = "Give a duration such as 30m, 2h or 3d, of at most ten years, or none for an insight that lasts.";
  throw new KhalaError("bad-input", `An insight cannot hold for ${quoted(String(duration), 40)}. ${advice}`);
}

/** By its writer's clock. Null for an insight that does not lapse. */
export function untilOf(entry: InsightEntry): string | null {
  return entry.metaMayMatch(/until/) ? toIso(entry.meta.until) : null;
}

/** Tells when insights lapse by this machine's clock, in ms. Infinity for one that does not. */
export function lapseTimes(place: Place): (entry: InsightEntry) => number {
  let offsets: ReadonlyMap<unknown, number> | undefined;
  return (entry) => {
    const until = untilOf(entry);
    if (until === null) return Infinity;
    if (entry.meta.machine === undefined) return Date.parse(until);
    offsets ??= clockOffsets(place);
    return Date.parse(until) - (offsets.get(entry.meta.machine) ?? 0);
  };
}

/** A test for one answer, so that all of it is as of one moment. */
export function lapsedNow(place: Place): (entry: InsightEntry) => boolean {
  const [lapseTime, now] = [lapseTimes(place), Date.now()];
  return (entry) => lapseTime(entry) <= now;
}
