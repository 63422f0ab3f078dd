import { removeStoredIndex } from "../insights/stored-index.ts";
import { rosterOf } from "../sessions/roster.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { tryOrLog } from "../store/error-log.ts";
import { stampOf } from "../store/files.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { positionBefore } from "../store/scan.ts";
import { passedBy } from "./reader.ts";
import { READING } from "./reading-state.ts";

/**
 * For whoever has rewritten the insights, as a purge does: finds each recent session's place in the new file, in one
 * pass. Otherwise every session's next hook would read the whole file to find it, while its user waits.
 */
export function repositionReaders(project: Project): void {
  tryOrLog(project.place, "remove the insights' index", () => removeStoredIndex(project));
  tryOrLog(project.place, "find the sessions' places in the insights", () => reposition(project));
}

function reposition(project: Project): void {
  const { insights } = project;
  const stat = insights.stat();
  const readers = rosterOf(project)
    .members()
    .filter(({ state }) => state !== "left")
    .flatMap((member) => {
      const session = sessionOf(project, member);
      const journal = session.journal(READING);
      const { version } = journal;
      const isLost = journal.read().position && journal.read().position?.inode !== stat?.ino;
      return isLost ? { journal, version, hasPassed: passedBy(session), offset: 0, isPlaced: false } : [];
    });
  if (!stat || readers.length === 0) return;

  for (const { entry, start } of insights.spans()) {
    for (const reader of readers) {
      if (reader.isPlaced) continue;
      reader.offset = start;
      reader.isPlaced = !reader.hasPassed(entry.key);
    }
  }
  const positions = new Map<number, Position>();
  for (const { offset } of readers) {
    if (!positions.has(offset)) positions.set(offset, positionBefore(insights, stat.ino, offset));
  }
  // If the file or a session's reading has changed meanwhile, that session finds its place by itself.
  if (stampOf(insights.stat()) !== stampOf(stat)) return;
  for (const { journal, version, offset } of readers) journal.commit({ position: positions.get(offset) }, version);
}
