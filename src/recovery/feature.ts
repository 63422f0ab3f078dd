import { unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import type { Feature } from "../sessions/feature.ts";
import { postNote } from "../sessions/inbox.ts";
import { rosterOf } from "../sessions/roster.ts";
import { tryOrLog } from "../store/error-log.ts";
import { randomToken, statOf } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import type { AppendListener, Project } from "../store/project.ts";
import { type Backup, backupsOf, rewriteFlag } from "./backup.ts";
import { deliberateErasure, HEALING_MS, Healer } from "./healing.ts";
import { importHandWritten } from "./import.ts";
import { reported } from "./restore.ts";
import { inWords, readVanished, VANISHED_ADVICE, type Vanished, vanished } from "./vanished.ts";

/** While a write of this process may still need healing. */
const CHECK_EVERY_MS = 250;
/** Otherwise, so that an entry by hand is in the backup within a second. */
const REST_MS = 900;
/** Healing, plus the second that a stored time is rounded down by. */
const HEALED_BY_MS = HEALING_MS + 1000;
const WRITE_BACK_MS = 1000;
const MOST_HEALED = 10_000;
const HEAL = "check that its latest entries are still in the store";

export const recovery: Feature = {
  job: "look after the store",
  start: startSafekeeping,
  beforeNews(session) {
    if (session.parent) return;
    reportVanished(session.project, (notice) => postNote(session, { key: randomToken(), notice: `Khala: ${notice}` }));
  },
};

/** After a rewrite, tells of the entries that went with it: through one caller, and of each entry once. */
export function reportVanished(project: Project, tell: (notice: string) => void): void {
  const flag = rewriteFlag(project.place);
  tryOrLog(project.place, "look for vanished entries", () => {
    if (!statOf(flag)) return;
    const known = reported(project.place).read();
    const backups = backupsOf(project);
    const lost = backups.map((backup) =>
      vanished(project, backup, backup.windowBytes).filter(({ id }) => !known.has(id)),
    );
    if (backups.some((backup, index) => mayComeBack(project, backup, lost[index] ?? []))) return;
    if (!removeIfPresent(flag)) return;
    const [insights = [], stream = []] = lost;
    if (insights.length + stream.length === 0) return;
    const isPartial = stream.length > 0 && (backups[1].copy.stat()?.size ?? 0) > backups[1].windowBytes;
    const what = `${isPartial ? "at least " : ""}${inWords({ insights: insights.length, stream: stream.length })}`;
    tell(`${what} vanished from .khala/. ${VANISHED_ADVICE}`);
    reported(project.place).add(lost.flat().map(({ id }) => id));
  });
}

/** Of the processes that try at once, this is true for exactly one. */
function removeIfPresent(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}

/** Whether the file is in the middle of being written back, or an author's server is about to heal it. */
function mayComeBack(project: Project, { log, copy }: Backup<Entry>, missing: readonly Vanished[]): boolean {
  const stat = log.stat();
  if (!stat || missing.length === 0) return false;
  if (stat.size === 0) return Date.now() - stat.mtimeMs < WRITE_BACK_MS;
  // Only the latest writes are healed, and so many at once are no accident.
  if (missing.length > MOST_HEALED) return false;
  const lost = [...readVanished(copy, missing)].flat();
  const served = new Set(
    rosterOf(project)
      .live()
      .flatMap(({ author, process }) => (process ? [author] : [])),
  );
  const oldest = lost.map(({ at }) => Date.parse(at ?? "")).find((at) => at > 0) ?? 0;
  // Stored times are rounded down, which could put an entry before the store's creation.
  const writtenAt = Math.max(oldest, statOf(dirname(copy.path))?.birthtimeMs ?? 0);
  return (
    Date.now() - oldest < HEALED_BY_MS &&
    lost.some(({ meta }) => served.has(meta.by as string)) &&
    writtenAt >= deliberateErasure(project, log.path)
  );
}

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
