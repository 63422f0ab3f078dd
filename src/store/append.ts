import { KhalaError, messageOf } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import type { Log } from "./log.ts";
import { createStore } from "./place.ts";
import type { Project } from "./project.ts";

/** Stores new entries, and lets the backup and sync know. Entries that are only put back do not come through here. */
export function append<T extends Entry>(project: Project, log: Log<T>, entries: readonly T[]): void {
  prepareStore(project);
  log.append(entries);
  for (const listener of project.appendListeners) listener(log, entries);
}

export function prepareStore({ place }: Project): void {
  try {
    createStore(place);
  } catch (cause) {
    if (cause instanceof KhalaError) throw cause;
    const message = `Could not create ${place.store}: ${messageOf(cause)}. Make its folder writable, or set KHALA_DIR.`;
    throw new KhalaError("write-failed", message, { cause });
  }
}
