import { basename, join } from "node:path";
import { withMeta } from "../format/compose.ts";
import type { Entry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { isAmong } from "../format/sameness.ts";
import { branchOf } from "../git/head.ts";
import { isTracked, type Worktree, worktreesWithStore } from "../git/worktrees.ts";
import { append } from "../store/append.ts";
import { tryOrLog } from "../store/error-log.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";
import { Lock } from "../store/lock.ts";
import { Log } from "../store/log.ts";
import { isUnchanged, type Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { TokenList } from "../store/token-list.ts";
import { backupsOf, restrictBackups } from "./backup.ts";
import { keepOutOfGit } from "./ignore.ts";
import { notPurged } from "./purge/purged.ts";

/** The worktree's own file of the same kind as a shared one. */
export function counterpart(worktree: Worktree, shared: Log<Entry>): Log<Entry> {
  return new Log(join(worktree.store, basename(shared.path)), shared.format);
}

/**
 * Imports what was written by hand: from the store into the backup, and from worktrees into both. It also follows up on
 * a `mkdir` or `chmod` of the store. Each entry point (a hub event or tool call, a library call, the dashboard, sync)
 * runs this once before its work. It never throws.
 * With `now`, a file that was compared with its backup a moment ago is compared again.
 */
export function importHandWritten(project: Project, { now = false } = {}): void {
  const { place } = project;
  const backups = backupsOf(project);
  tryOrLog(place, `make ${place.state} as private as the store`, () => restrictBackups(project));
  tryOrLog(place, `have git ignore ${place.store}`, () => keepOutOfGit(project, place));
  for (const backup of backups) tryOrLog(place, `back up ${backup.log.path}`, () => backup.catchUp({ now }));
  for (const worktree of tryOrLog(place, "list the worktrees", () => worktreesWithStore(place)) ?? []) {
    tryOrLog(place, `have git ignore ${worktree.store}`, () => keepOutOfGit(project, worktree));
    for (const { log } of backups) {
      tryOrLog(place, `import from ${worktree.store}`, () => importFrom(project, worktree, log));
    }
  }
}

function importFrom(project: Project, worktree: Worktree, shared: Log<Entry>): void {
  const own = counterpart(worktree, shared);
  const stat = statOf(own.path);
  if (!stat) return;
  // The folder keeps the name that earlier releases gave it, so that nothing is imported twice after an upgrade.
  const folder = join(project.place.state, "intake");
  const file = join(folder, `${hash(own.path)}.json`);
  const from = readJson<Position>(file);
  if (from && isUnchanged(from, stat)) return;

  const lock = Lock.take(join(folder, "lock"));
  if (!lock) return;
  try {
    const tracked = isTracked(worktree.checkout, basename(own.path));
    if (tracked === undefined) return;
    // A tracked file is a branch's old copy of the store, and only its position is wanted.
    const { entries, position, whole } = own.since(from, { lastBytes: tracked ? 0 : Infinity });
    if (!tracked) {
      const imported = new TokenList(join(folder, "taken"));
      const known = imported.read();
      const byKey = new Map(notPurged(project, entries).map((entry) => [entry.key, entry]));
      const fresh = [...byKey.values()].filter((entry) => !isAmong(known, entry));
      // The folder may have begun as a copy of the store, and an earlier try may have been killed after its append.
      const lacking = shared.lacking(fresh, { thorough: whole });
      const branch = branchOf(worktree);
      const labelled = lacking.map((entry) => withMeta(shared.format, entry, { branch: entry.meta.branch ?? branch }));
      if (labelled.length > 0) append(project, shared, labelled);
      imported.add(fresh.map((entry) => entry.key));
    }
    replaceFile(file, JSON.stringify(position));
  } finally {
    lock.release();
  }
}
