import { join } from "node:path";
import type { Place } from "../store/place.ts";

/** A clone's sync state: its id, the leader's lock, the ledger and the leader's report. None of it is secret. */
export function syncFolder({ state }: Place): string {
  return join(state, "sync");
}

/** Held by the one process that syncs the clone. */
export function leaderLock(place: Place): string {
  return join(syncFolder(place), "lease");
}

export function ledgerFile(place: Place, enrolment: string): string {
  return join(syncFolder(place), `ledger-${enrolment}`);
}

/** Holds a random id from the first time that sync is turned on. */
export function cloneIdFile(place: Place): string {
  return join(syncFolder(place), "clone");
}
