import type { Entry } from "../format/entries.ts";
import type { Feature } from "../sessions/feature.ts";
import { postNote } from "../sessions/inbox.ts";
import { tryOrLog } from "../store/error-log.ts";
import { randomToken } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import type { AppendListener, Project } from "../store/project.ts";
import { Healer } from "./healing.ts";
import { importHandWritten } from "./import.ts";
import { hasJustFlaggedLargeFile, reportVanished } from "./vanished-notice.ts";

/** While a write of this process may still need healing. */
const CHECK_EVERY_MS = 250;
/** Otherwise, so that an entry by hand is in the backup within a second. */
const REST_MS = 900;
const HEAL = "check that its latest entries are still in the store";

export const recovery: Feature = {
  job: "look after the store",
  start: startSafekeeping,
  beforeNews(session) {
    // Finding what vanished takes as long again as the comparison, so a hook leaves it to the next.
    if (session.parent || (session.channel !== "shell" && hasJustFlaggedLargeFile(session.project))) return;
    reportVanished(session.project, (notice) => postNote(session, { key: randomToken(), notice: `Khala: ${notice}` }));
  },
};

/**
 * Imports and heals between calls, in a long-lived process that has live sessions. Returns a function that stops it.
 */
export function startSafekeeping(project: Project): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const healers = new Map([project.insights, project.stream].map((log: Log<Entry>) => [log, new Healer(project, log)]));
  const isWatching = (): boolean => [...healers.values()].some((healer) => healer.isWatching);

  const onAppend: AppendListener = (log, entries) => {
    const wasWatching = isWatching();
    tryOrLog(project.place, HEAL, () => healers.get(log)?.watch(entries));
    if (!wasWatching) schedule(CHECK_EVERY_MS);
  };

  function check(): void {
    for (const healer of healers.values()) tryOrLog(project.place, HEAL, () => healer.check());
    importHandWritten(project, { now: true });
  }

  function schedule(delayMs: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      check();
      schedule(isWatching() ? CHECK_EVERY_MS : REST_MS);
    }, delayMs).unref();
  }

  project.appendListeners.add(onAppend);
  schedule(CHECK_EVERY_MS);
  return async () => {
    project.appendListeners.delete(onAppend);
    clearTimeout(timer);
    check();
    if (![...healers.values()].some((healer) => healer.isInDoubt)) return;
    await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY_MS));
    check();
  };
}
