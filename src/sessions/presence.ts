import type { Place } from "../store/place.ts";
import { isRunning, type ProcessMark } from "../store/process.ts";
import { DAY_MS } from "../text/duration.ts";
import { HEARTBEAT_MS, sinceHeartbeat } from "./heartbeat.ts";
import type { Profile } from "./roster.ts";

export type Presence = "active" | "idle" | "gone";

const MINUTE = 60_000;
const IDLE_AFTER = 5 * MINUTE;
const SILENT_AFTER = 60 * MINUTE;
/** A busy machine may delay a few heartbeats. */
const STOPPED_AFTER = 4 * HEARTBEAT_MS;

/** `silence` is the time since the session last acted. */
export function presenceOf(
  place: Place,
  { state, process, client }: Pick<Profile, "state" | "process" | "client">,
  silence: number,
): Presence {
  if (state === "ended" || state === "left") return "gone";
  if (!isLive(place, process, silence) && !(client && isLive(place, client, silence))) return "gone";
  return state === "working" && silence < IDLE_AFTER ? "active" : "idle";
}

function isLive(place: Place, process: ProcessMark | undefined, silence: number): boolean {
  if (!process) return silence < SILENT_AFTER;
  const runs = isRunning(process);
  // Without a start time, the id may by now be another process's.
  if (runs && process.started !== undefined) return true;
  if (runs === false) return false;
  const sinceBeat = sinceHeartbeat(place, process);
  if (runs) return Math.min(silence, sinceBeat ?? Infinity) < DAY_MS;
  return sinceBeat === undefined ? silence < SILENT_AFTER : Math.min(silence, sinceBeat) < STOPPED_AFTER;
}
