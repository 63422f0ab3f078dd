import { setTimeout as sleep } from "node:timers/promises";
import { Lock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { leaderLock } from "./folder.ts";
import { loadSettings } from "./settings.ts";

const STANDBY_MS = 500;
/** A leader that is frozen, or was killed in another container, is replaced after this long. */
const LOCK_EXPIRES_MS = 10_000;

/** Carries the clone's sync whenever it is on and no other process does, until `stop` aborts. */
export async function carry(project: Project, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const settings = loadSettings(project.place);
    const lease = settings && Lock.take(leaderLock(project.place), LOCK_EXPIRES_MS);
    if (lease) {
      try {
        // Only the carrier loads the NATS client.
        const { Term } = await import("./term.ts");
        await new Term(project, settings, lease).run(stop);
      } finally {
        lease.release();
      }
    }
    await sleep(STANDBY_MS, undefined, { signal: stop }).catch(() => {});
  }
}
