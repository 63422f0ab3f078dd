import { join } from "node:path";
import { readJson } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import type { Presence } from "./roster.ts";

/** A session on another machine, as last heard of. */
export interface RemoteSession {
  readonly name: string;
  readonly machine: string;
  /** What its entries hold as `by`. */
  readonly author: string;
  readonly host: string;
  readonly branch: string | null;
  readonly task: string;
  readonly presence: Presence;
  readonly lastSeen: number;
  /** The paths that it is changing. */
  readonly paths: readonly string[];
  /** By this machine's clock. Later than this, nothing is known of it. */
  readonly expires: number;
}

export function remoteSessionsFile(place: Place): string {
  return join(place.state, "remote.json");
}

export function remoteSessions(place: Place): RemoteSession[] {
  const sessions = readJson<RemoteSession[]>(remoteSessionsFile(place));
  return Array.isArray(sessions) ? sessions.filter((session) => session.expires > Date.now()) : [];
}
