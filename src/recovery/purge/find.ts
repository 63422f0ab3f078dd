import { basename } from "node:path";
import type { Entry, InsightEntry, StreamEntry } from "../../format/entries.ts";
import { KeyMap } from "../../format/key-map.ts";
import { lineageOf } from "../../format/sameness.ts";
import { taskIn } from "../../format/words.ts";
import { isTracked, worktreesWithStore } from "../../git/worktrees.ts";
import { statOf } from "../../store/files.ts";
import type { Log } from "../../store/log.ts";
import type { Project } from "../../store/project.ts";
import { type Backup, backupsOf } from "../backup.ts";
import { counterpart } from "../import.ts";
import { vanished } from "../vanished.ts";
import { readVanished, type Vanished } from "../vanished-list.ts";
import { entryMatches } from "./matching.ts";

/** With none of these, the entries that have vanished from the store. */
export interface Choice {
  readonly ids?: readonly string[];
  /** Every entry whose text holds this, and every unreadable line that does. */
  readonly matching?: string | undefined;
  readonly all?: boolean | undefined;
}

/** Every file in which Khala holds entries of one kind. The backup is last, since it is filled from the others. */
export function copiesOf(project: Project, backup: Backup<Entry>): Log<Entry>[] {
  const own = worktreesWithStore(project.place)
    .filter(({ checkout }) => isTracked(checkout, basename(backup.log.path)) === false)
    .map((worktree) => counterpart(worktree, backup.log))
    .filter(({ path }) => statOf(path)?.isFile());
  return [...own, backup.log, ...(backup.exists() ? [backup.copy] : [])];
}

export function taskOf({ message, session }: StreamEntry): string | undefined {
  const task = taskIn(message);
  return task && task !== session ? `${session}\n${task}` : undefined;
}

interface Found {
  /** The ids of the entries that go, in every wording. */
  readonly chosen: Set<unknown>;
  /** Of the entries that vanished or match. */
  readonly lineages: KeyMap;
  /** Ids by key of wordings that match, where the entry has since been edited and no longer does. Only the wording goes. */
  readonly oldWordings: Map<string, string>;
  /** A session's task is in several lines. Naming one of them by id takes them all. */
  readonly tasks: Set<string>;
}

export function findVanished(project: Project): Found {
  const found: Found = { chosen: new Set(), lineages: new KeyMap(), oldWordings: new Map(), tasks: new Set() };
  for (const backup of backupsOf(project)) {
    const lost = vanished(project, backup);
    const named: Vanished[] = [];
    for (const each of lost.each()) {
      found.lineages.set(each.lineage);
      // A stream line's id is needed only to find its earlier wordings, and a million ids take much memory.
      if (backup.log === project.insights || each.isEdited) named.push(each);
    }
    for (const batch of readVanished(backup.copy, named)) for (const { id } of batch) found.chosen.add(id);
  }
  return found;
}

export function findNamed(project: Project, { ids, matching }: Choice): Found {
  const found: Found = { chosen: new Set(), lineages: new KeyMap(), oldWordings: new Map(), tasks: new Set() };
  const given = new Set(ids);
  const choose = (entry: Entry): void => {
    found.chosen.add(entry.id);
    for (const lineage of [lineageOf(entry), entry.key]) found.lineages.set(lineage);
  };
  for (const backup of backupsOf(project)) {
    const onlyInBackup: Entry[] = [];
    for (const log of copiesOf(project, backup)) {
      for (const entry of log.each() as Generator<InsightEntry | StreamEntry>) {
        if (given.has(entry.id)) {
          found.chosen.add(entry.id);
          const task = "message" in entry && taskOf(entry);
          if (task) found.tasks.add(task);
        } else if (matching !== undefined && entryMatches(entry, matching)) {
          if (log === backup.copy) onlyInBackup.push(entry);
          else choose(entry);
        }
      }
    }
    for (const { key, id } of onlyInBackup) found.oldWordings.set(key, id);
    for (const entry of backup.log.lacking(onlyInBackup)) choose(entry);
  }
  return found;
}
