import { Lock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { leaderLock } from "./folder.ts";
import { pause } from "./pause.ts";
import { loadSettings } from "./settings.ts";

const STANDBY_MS = 500;
/** A leader that is frozen, or was killed in another container, is replaced after this long. */
const LOCK_EXPIRES_MS = 10_000;

/** Leads the clone's sync whenever it is on and no other process does, until `stop` aborts. */
export async function leadOrStandBy(project: Project, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const settings = loadSettings(project.place);
    const lock = settings && Lock.take(leaderLock(project.place), LOCK_EXPIRES_MS);
    if (lock) {
      try {
        // Only the leader loads the NATS client.
        const { Leader } = await import("./leader.ts");
        await new Leader(project, settings, lock).run(stop);
      } finally {
        lock.release();
      }
    }
    await pause(STANDBY_MS, stop);
  }
}
