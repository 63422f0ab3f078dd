import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../store/project.ts";
import { syncFolder } from "./folder.ts";
import { Lease } from "./lease.ts";
import { loadSettings } from "./settings.ts";

const STANDBY_MS = 500;

/** Carries the clone's sync whenever it is on and no other process does, until `stop` aborts. */
export async function carry(project: Project, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const settings = loadSettings(project.place);
    const lease = settings && Lease.take(syncFolder(project.place));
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
