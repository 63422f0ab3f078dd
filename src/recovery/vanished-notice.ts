import { unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { rosterOf } from "../sessions/roster.ts";
import { tryOrLog } from "../store/error-log.ts";
import { statOf } from "../store/files.ts";
import { isLarge } from "../store/large.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { TokenList } from "../store/token-list.ts";
import { type Backup, backupFolder, backupsOf, rewriteFlag } from "./backup.ts";
import { deliberateErasure, HEALING_MS } from "./healing.ts";
import { isRewriting } from "./rewrite.ts";
import { inWords, VANISHED_ADVICE, vanished } from "./vanished.ts";
import { readVanished, type Vanished } from "./vanished-list.ts";

/** Healing, plus the second that a stored time is rounded down by. */
const HEALED_BY_MS = HEALING_MS + 1000;
const WRITE_BACK_MS = 1000;
const MOST_HEALED = 10_000;
const MOST_CHECKED = 2000;

/** The lineages of vanished entries that the user has been told of. */
export function reported(place: Place): TokenList {
  return new TokenList(join(backupFolder(place), "reported"));
}

function unreported(project: Project): Vanished[][] {
  const known = reported(project.place).read();
  return backupsOf(project).map((backup) => {
    const lost = vanished(project, backup, { lastBytes: backup.windowBytes, mostChecked: MOST_CHECKED });
    return [...lost.each()].filter(({ lineage }) => !known.has(lineage));
  });
}

/** Halfway through a purge or restore, a file and its backup differ. No hook should have to find that all is well. */
export function clearFalseAlarm(project: Project): void {
  const flag = rewriteFlag(project.place);
  if (statOf(flag) && unreported(project).every((lost) => lost.length === 0)) removeIfPresent(flag);
}

/** True once, after this process has found that a large `insights.md` seems to lack entries. */
export function hasJustFlaggedLargeFile(project: Project): boolean {
  const [backup] = backupsOf(project);
  const { hasFlagged } = backup;
  backup.hasFlagged = false;
  return hasFlagged && isLarge(backup.log);
}

/** After a rewrite, tells of the entries that went with it: through one caller, and of each entry once. */
export function reportVanished(project: Project, tell: (notice: string) => void): void {
  const flag = rewriteFlag(project.place);
  tryOrLog(project.place, "look for vanished entries", () => {
    if (!statOf(flag) || isRewriting(project)) return;
    const backups = backupsOf(project);
    const lost = unreported(project);
    if (backups.some((backup, index) => mayComeBack(project, backup, lost[index] ?? []))) return;
    if (!removeIfPresent(flag)) return;
    const [insights = [], stream = []] = lost;
    if (insights.length + stream.length === 0) return;
    const isPartial = stream.length > 0 && (backups[1].copy.stat()?.size ?? 0) > backups[1].windowBytes;
    const what = `${isPartial ? "at least " : ""}${inWords({ insights: insights.length, stream: stream.length })}`;
    tell(`${what} vanished from .khala/. ${VANISHED_ADVICE}`);
    reported(project.place).add(lost.flat().map(({ lineage }) => lineage));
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
