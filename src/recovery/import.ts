import { basename, join } from "node:path";
import { quietly } from "../errors.ts";
import { withMeta } from "../format/compose.ts";
import type { Entry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { branchOf } from "../git/head.ts";
import { isTracked, type Worktree, worktreesWithStore } from "../git/worktrees.ts";
import { append } from "../store/append.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";
import { tryLock } from "../store/lock.ts";
import { Log } from "../store/log.ts";
import { isUnchanged, type Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { TokenList } from "../store/token-list.ts";
import { sparesOf } from "./backup.ts";
import { notPurged } from "./purge/purged.ts";

/** By the path of a worktree's file. They spare a hook the reading of the stored ones. */
const positions = new Map<string, Position>();

/** The worktree's own file of the same kind as a shared one. */
export function counterpart(worktree: Worktree, shared: Log<Entry>): Log<Entry> {
  return new Log(join(worktree.store, basename(shared.path)), shared.format);
}

/** Takes in what was written by hand: from worktrees into the store, and from there into the spare. */
export function takeIn(project: Project, { now = false } = {}): void {
  const spares = sparesOf(project);
  quietly(() => {
    for (const worktree of worktreesWithStore(project.place)) {
      for (const { log } of spares) quietly(() => takeFrom(project, worktree, log));
    }
  });
  for (const spare of spares) quietly(() => spare.catchUp({ now }));
}

function takeFrom(project: Project, worktree: Worktree, shared: Log<Entry>): void {
  const own = counterpart(worktree, shared);
  const stat = statOf(own.path);
  const isRead = (position: Position | undefined): boolean => position !== undefined && isUnchanged(position, stat);
  if (!stat || isRead(positions.get(own.path))) return;
  const folder = join(project.place.state, "intake");
  const file = join(folder, `${hash(own.path)}.json`);
  const from = readJson<Position>(file);
  if (from && isRead(from)) return void positions.set(own.path, from);

  const release = tryLock(join(folder, "lock"));
  if (!release) return;
  try {
    const tracked = isTracked(worktree.checkout, basename(own.path));
    if (tracked === undefined) return;
    // A tracked file is a branch's old copy of the store, and only its position is wanted.
    const { entries, position, whole } = own.since(from, { lastBytes: tracked ? 0 : Infinity });
    if (!tracked) {
      const taken = new TokenList(join(folder, "taken"));
      const known = new Set(taken.read());
      const fresh = notPurged(project.place, entries).filter(({ key }) => known.size < known.add(key).size);
      // The folder may have begun as a copy of the store, and an earlier try may have been killed after its append.
      const lacking = shared.lacking(fresh, { thorough: whole });
      const branch = branchOf(worktree);
      const marked = lacking.map((entry) => withMeta(shared.format, entry, { branch: entry.meta.branch ?? branch }));
      if (marked.length > 0) append(project, shared, marked);
      taken.add(fresh.map((entry) => entry.key));
    }
    replaceFile(file, JSON.stringify(position));
  } finally {
    release();
  }
}
