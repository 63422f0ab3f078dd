import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../format/hash.ts";
import { tryOrLog } from "../store/error-log.ts";
import { statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { markProcess, type ProcessMark } from "../store/process.ts";
import type { Project } from "../store/project.ts";
import type { Stop } from "./feature.ts";

// A process in another container cannot be seen, so each one that serves a session touches a file while it lives.

export const HEARTBEAT_MS = 10_000;

/** Vouches for this process and for its parent, since a session whose hooks are spawned is tied to the host itself. */
export function startHeartbeat({ place }: Project): Stop {
  const marks = [process.pid, process.ppid].map(markProcess);
  const beat = (): void =>
    tryOrLog(place, "record that a session is alive", () => {
      // A project that was deleted must stay deleted.
      if (statOf(place.state)) for (const mark of marks) touch(place, fileOf(place, mark));
    });
  beat();
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  return () => clearInterval(timer);
}

/** In milliseconds. Undefined for a process that has never had one. */
export function sinceHeartbeat(place: Place, mark: ProcessMark): number | undefined {
  const stat = statOf(fileOf(place, mark));
  return stat && Date.now() - stat.mtimeMs;
}

export function heartbeatFolder({ state }: Place): string {
  return join(state, "heartbeats");
}

function touch(place: Place, file: string): void {
  if (!statOf(file)) {
    mkdirSync(heartbeatFolder(place), { recursive: true });
    writeFileSync(file, "");
  }
  utimesSync(file, new Date(), new Date());
}

function fileOf(place: Place, { space, pid, started }: ProcessMark): string {
  return join(heartbeatFolder(place), hash(`${space} ${pid} ${started}`));
}
