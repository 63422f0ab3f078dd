import { logError } from "../store/error-log.ts";
import { statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { cloneIdFile } from "./folder.ts";

const POLL_MS = 1000;

/**
 * Offers a long-lived process as sync's leader, also if sync is turned on later. Returns a function that sends what is
 * left and closes the connection. In a clone that has never synced, nothing more is loaded.
 */
export function syncInBackground(project: Project): () => Promise<void> {
  const stop = new AbortController();
  let running: Promise<void> | undefined;

  async function standBy(): Promise<void> {
    try {
      if (statOf(cloneIdFile(project.place))) await (await import("./election.ts")).leadOrStandBy(project, stop.signal);
    } catch (error) {
      logError(project.place, "sync", error);
    }
  }

  function poll(): void {
    running ??= standBy().finally(() => {
      running = undefined;
    });
  }

  const timer = setInterval(poll, POLL_MS).unref();
  const first = setImmediate(poll).unref();
  return async () => {
    clearInterval(timer);
    clearImmediate(first);
    stop.abort();
    await running;
  };
}
