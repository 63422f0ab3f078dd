import { basename } from "node:path";
import { KhalaError } from "../../errors.ts";
import type { Entry, InsightEntry, StreamEntry } from "../../format/entries.ts";
import { oneLine } from "../../format/harmless.ts";
import { shorten } from "../../format/limits.ts";
import { taskIn } from "../../format/words.ts";
import { isTracked, worktreesWithStore } from "../../git/worktrees.ts";
import { statOf } from "../../store/files.ts";
import type { Log } from "../../store/log.ts";
import type { Project } from "../../store/project.ts";
import { type Backup, backupsOf } from "../backup.ts";
import { counterpart, importHandWritten } from "../import.ts";
import { type Counts, vanished } from "../restore.ts";

/** With none of these, the entries that have vanished from the store. */
export interface Choice {
  readonly ids?: readonly string[];
  /** Every entry that holds this text, and every unreadable line that does. */
  readonly matching?: string | undefined;
  readonly all?: boolean | undefined;
}

export interface Plan extends Pick<Choice, "matching" | "all"> {
  /** Of every wording of each entry that goes. */
  readonly keys: ReadonlySet<string>;
  readonly counts: Counts;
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

function* entriesOf(project: Project, backup: Backup<Entry>): Generator<Entry> {
  for (const log of copiesOf(project, backup)) yield* log.each();
}

/** The entries that pass a test, one of each key, from all copies. The first is kept, since the backup's is redacted. */
export function select(project: Project, test: (entry: InsightEntry | StreamEntry) => boolean, most = Infinity): Plan {
  const keys = new Set<string>();
  const entries: (InsightEntry | StreamEntry)[] = [];
  const [insights = 0, stream = 0] = backupsOf(project).map((backup) => {
    const ids = new Set<string>();
    for (const entry of entriesOf(project, backup) as Iterable<InsightEntry | StreamEntry>) {
      if (!test(entry) || keys.size === keys.add(entry.key).size) continue;
      ids.add(entry.id);
      if (entries.length < most) entries.push(entry);
    }
    return ids.size;
  });
  return { keys, counts: { insights, stream }, entries };
}

export function textsOf(entry: InsightEntry | StreamEntry): string[] {
  return "message" in entry ? [entry.message] : [entry.title, entry.body];
}

function taskOf({ message, session }: StreamEntry): string | undefined {
  const task = taskIn(message);
  return task && task !== session ? `${session}\n${task}` : undefined;
}

/** The chosen entries, and those that repeat their words. Changes no entry. */
export function planPurge(project: Project, { ids = [], matching, all }: Choice): Plan {
  importHandWritten(project, { now: true });
  if (all) return { ...select(project, () => true, FIRST_FEW), all };
  const given = new Set(ids);
  const inJson = JSON.stringify(matching)?.slice(1, -1);
  const matches = (entry: InsightEntry | StreamEntry): boolean =>
    inJson !== undefined && JSON.stringify([entry.time, entry.session, textsOf(entry), entry.meta]).includes(inJson);
  const named =
    ids.length === 0 && matching === undefined
      ? undefined
      : select(project, (entry) => given.has(entry.id) || matches(entry));
  const entries = named?.entries ?? backupsOf(project).flatMap((backup) => vanished(project, backup));
  const chosen = new Set<unknown>(entries.map(({ id }) => id));
  const unknown = ids.find((id) => !chosen.has(id));
  if (unknown !== undefined) {
    const advice = 'See the ids with "khala insights --all" or "khala stream --all --json".';
    throw new KhalaError("not-found", `No entry has the id "${oneLine(shorten(unknown, 40))}". ${advice}`);
  }

  const edits: [id: string, earlier: unknown][] = [];
  for (const { id, meta } of backupsOf(project)[0].copy.each())
    if (meta.edits !== undefined) edits.unshift([id, meta.edits]);
  for (const [id, earlier] of edits) if (chosen.has(id)) chosen.add(earlier);
  const tasks = new Set(
    ids.length > 0 ? named?.entries.flatMap((entry) => ("message" in entry && taskOf(entry)) || []) : [],
  );
  const repeatsChosen = (entry: InsightEntry | StreamEntry): boolean =>
    "message" in entry
      ? chosen.has(entry.meta.insight) || (tasks.size > 0 && tasks.has(taskOf(entry) ?? ""))
      : entry.retracts.length > 0 && entry.retracts.every((id) => chosen.has(id));
  // Insights come first, so a retraction is chosen before the stream line that announces it is looked at.
  const plan = select(project, (entry) => (repeatsChosen(entry) ? chosen.add(entry.id) : chosen).has(entry.id));
  return { ...plan, matching };
}
