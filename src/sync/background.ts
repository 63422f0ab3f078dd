import { statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { cloneIdFile } from "./folder.ts";

const LOOK_MS = 1000;

/**
 * Offers a long-lived process as the carrier, also if sync is turned on later. Returns a function that sends what is
 * left and closes the connection. In a clone that has never synced, nothing more is loaded.
 */
export function syncInBackground(project: Project): () => Promise<void> {
  const stop = new AbortController();
  let carrying: Promise<void> | undefined;

  async function offer(): Promise<void> {
    try {
      if (statOf(cloneIdFile(project.place))) await (await import("./carrier.ts")).carry(project, stop.signal);
    } catch {
      // Tried again shortly. `khala sync status` meets the same fault and reports it.
    }
  }

  function look(): void {
    carrying ??= offer().finally(() => {
      carrying = undefined;
    });
  }

  const timer = setInterval(look, LOOK_MS).unref();
  const first = setImmediate(look).unref();
  return async () => {
    clearInterval(timer);
    clearImmediate(first);
    stop.abort();
    await carrying;
  };
}
