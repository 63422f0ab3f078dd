import { basename } from "node:path";
import { KhalaError } from "../../errors.ts";
import type { Entry, InsightEntry, StreamEntry } from "../../format/entries.ts";
import { oneLine } from "../../format/harmless.ts";
import { shorten } from "../../format/limits.ts";
import { lineageOf, lineagesOfCopies } from "../../format/sameness.ts";
import { taskIn } from "../../format/words.ts";
import { isTracked, worktreesWithStore } from "../../git/worktrees.ts";
import { statOf } from "../../store/files.ts";
import type { Log } from "../../store/log.ts";
import type { Project } from "../../store/project.ts";
import { type Backup, backupsOf } from "../backup.ts";
import { counterpart, importHandWritten } from "../import.ts";
import { type Counts, vanished } from "../vanished.ts";
import { entryMatches } from "./matching.ts";

/** With none of these, the entries that have vanished from the store. */
export interface Choice {
  readonly ids?: readonly string[];
  /** Every entry whose text holds this, and every unreadable line that does. */
  readonly matching?: string | undefined;
  readonly all?: boolean | undefined;
}

export interface Plan extends Pick<Choice, "matching" | "all"> {
  /** Of every wording of each entry that goes. */
  readonly keys: ReadonlySet<string>;
  /** What the purged list gets: each one's `wordsKey`, or its key where an entry with other signs is to stay. */
  readonly listed: ReadonlySet<string>;
  readonly counts: Counts;
  /** It only forgets what has vanished from this clone, so other machines keep their copies. */
  readonly isLocal?: boolean;
  /** Those wordings, insights first. With `all`, only the first few: a whole store would not fit in memory. */
  readonly entries: readonly (InsightEntry | StreamEntry)[];
}

export const FIRST_FEW = 20;

/** Every file in which Khala holds entries of one kind. The backup is last, since it is filled from the others. */
export function copiesOf(project: Project, backup: Backup<Entry>): Log<Entry>[] {
  const own = worktreesWithStore(project.place)
    .filter(({ checkout }) => isTracked(checkout, basename(backup.log.path)) === false)
    .map((worktree) => counterpart(worktree, backup.log))
    .filter(({ path }) => statOf(path)?.isFile());
  return [...own, backup.log, ...(backup.exists() ? [backup.copy] : [])];
}

function* entriesOf(project: Project, backup: Backup<Entry>): Generator<InsightEntry | StreamEntry> {
  for (const log of copiesOf(project, backup)) yield* log.each() as Generator<InsightEntry | StreamEntry>;
}

/** The entries that pass a test, one of each key, from all copies. The first is kept, since the backup's is redacted. */
export function select(project: Project, test: (entry: InsightEntry | StreamEntry) => boolean, most = Infinity): Plan {
  const wordsKeys = new Map<string, string>();
  const staying = new Set<string>();
  const entries: (InsightEntry | StreamEntry)[] = [];
  const [insights = 0, stream = 0] = backupsOf(project).map((backup) => {
    const ids = new Set<string>();
    for (const entry of entriesOf(project, backup)) {
      if (wordsKeys.has(entry.key)) continue;
      if (!test(entry)) {
        staying.add(entry.wordsKey);
        continue;
      }
      wordsKeys.set(entry.key, entry.wordsKey);
      // Lines that share a given id are counted apart, and the wordings of one entry together.
      ids.add(entry.meta.id === undefined ? entry.id : lineageOf(entry));
      if (entries.length < most) entries.push(entry);
    }
    return ids.size;
  });
  const listed = new Set([...wordsKeys].map(([key, wordsKey]) => (staying.has(wordsKey) ? key : wordsKey)));
  return { keys: new Set(wordsKeys.keys()), listed, counts: { insights, stream }, entries };
}

function taskOf({ message, session }: StreamEntry): string | undefined {
  const task = taskIn(message);
  return task && task !== session ? `${session}\n${task}` : undefined;
}

/** The chosen entries, and those that repeat their words. Changes no entry. */
export function planPurge(project: Project, choice: Choice): Plan {
  const { ids = [], matching, all } = choice;
  importHandWritten(project, { now: true });
  if (all) return { ...select(project, () => true, FIRST_FEW), all };
  const isLocal = ids.length === 0 && matching === undefined;
  const { chosen, lineages, oldWordings, tasks } = isLocal ? findVanished(project) : findNamed(project, choice);
  const unknown = ids.find((id) => !chosen.has(id));
  if (unknown !== undefined) {
    const advice = 'See the ids with "khala insights --all" or "khala stream --all --json".';
    throw new KhalaError("not-found", `No entry has the id "${oneLine(shorten(unknown, 40))}". ${advice}`);
  }

  // The backup also holds the earlier wordings of an insight that was edited by hand, each under an id of its own.
  const edits: [id: string, earlier: unknown][] = [];
  for (const entry of backupsOf(project)[0].copy.each()) {
    if (entry.metaMayMatch(/edits/) && entry.meta.edits !== undefined) edits.push([entry.id, entry.meta.edits]);
  }
  for (const [id, earlier] of edits.reverse()) if (chosen.has(id)) chosen.add(earlier);

  // An id that was not named outright must not take along another entry that has it too.
  const shared = new Set<string>();
  for (const { log } of backupsOf(project)) {
    for (const entry of log.each()) {
      const isOther = chosen.has(entry.id) && !ids.includes(entry.id) && !lineages.has(lineageOf(entry));
      if (isOther) shared.add(entry.id);
    }
  }

  const repeatsChosen = (entry: InsightEntry | StreamEntry): boolean =>
    "message" in entry
      ? chosen.has(entry.meta.insight) || (tasks.size > 0 && tasks.has(taskOf(entry) ?? ""))
      : entry.retracts.length > 0 && entry.retracts.every((id) => chosen.has(id));
  // Insights come first, so a retraction is chosen before the stream line that announces it is looked at.
  const plan = select(project, (entry) => {
    if (repeatsChosen(entry) || ("wholeId" in entry && chosen.has(entry.wholeId))) chosen.add(entry.id);
    if (chosen.has(entry.id) && !shared.has(entry.id)) return true;
    return lineagesOfCopies(entry).some((lineage) => lineages.has(lineage)) || oldWordings.has(entry.key);
  });
  return { ...plan, matching, isLocal };
}

interface Found {
  /** The ids of the entries that go, in every wording. */
  readonly chosen: Set<unknown>;
  /** Of the entries that vanished or match. */
  readonly lineages: Set<string>;
  /** Keys of wordings that match, where the entry has since been edited and no longer does. Only the wording goes. */
  readonly oldWordings: Set<string>;
  /** A session's task is in several lines. Naming one of them by id takes them all. */
  readonly tasks: Set<string>;
}

function findVanished(project: Project): Found {
  const lost = backupsOf(project).flatMap((backup) => vanished(project, backup));
  const lineages = new Set(lost.map(({ lineage }) => lineage));
  return { chosen: new Set(lost.map(({ id }) => id)), lineages, oldWordings: new Set(), tasks: new Set() };
}

function findNamed(project: Project, { ids, matching }: Choice): Found {
  const found: Found = { chosen: new Set(), lineages: new Set(), oldWordings: new Set(), tasks: new Set() };
  const given = new Set(ids);
  const choose = (entry: Entry): void => {
    found.chosen.add(entry.id);
    found.lineages.add(lineageOf(entry)).add(entry.key);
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
    for (const { key } of onlyInBackup) found.oldWordings.add(key);
    for (const entry of backup.log.lacking(onlyInBackup)) choose(entry);
  }
  return found;
}
