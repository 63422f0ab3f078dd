import { join } from "node:path";
import { readJson, replaceFile } from "../store/files.ts";
import type { Place } from "../store/place.ts";

/** A difference below this is mostly the network's delay, and counts as none. */
const TOLERANCE_MS = 30_000;

function clocksFile({ state }: Place): string {
  return join(state, "sync", "clocks.json");
}

/** By how many milliseconds each other machine's clock is ahead of this one's. Those that agree are not listed. */
export function clockOffsets(place: Place): Map<string, number> {
  const stored = Object.entries(readJson<Record<string, number>>(clocksFile(place)) ?? {});
  return new Map(stored.filter(([, ms]) => Number.isFinite(ms)));
}

/** Takes measured offsets by machine, and writes only if one differs from what is known. */
export function noteClockOffsets(place: Place, measured: ReadonlyMap<string, number>): void {
  const offsets = clockOffsets(place);
  const changed = [...measured].filter(([machine, ms]) => Math.abs(ms - (offsets.get(machine) ?? 0)) > TOLERANCE_MS);
  for (const [machine, ms] of changed) {
    if (Math.abs(ms) > TOLERANCE_MS) offsets.set(machine, ms);
    else offsets.delete(machine);
  }
  if (changed.length > 0) replaceFile(clocksFile(place), JSON.stringify(Object.fromEntries(offsets)));
}
