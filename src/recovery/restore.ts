import { join } from "node:path";
import type { Entry } from "../format/entries.ts";
import { counted } from "../format/words.ts";
import { prepareStore } from "../store/append.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { TokenList } from "../store/token-list.ts";
import { type Backup, backupFolder, backupsOf } from "./backup.ts";
import { notPurged } from "./purge/purged.ts";

export interface Counts {
  readonly insights: number;
  readonly stream: number;
}

export function inWords({ insights, stream }: Counts): string {
  const count = (number: number, noun: string): string[] => (number > 0 ? [counted(number, noun)] : []);
  return [...count(insights, "insight"), ...count(stream, "stream line")].join(" and ") || "nothing";
}

/** The ids of vanished entries that the user has been told of. */
export function reported(place: Place): TokenList {
  return new TokenList(join(backupFolder(place), "reported"));
}

/** What the backup holds and the file does not, each entry once and in its latest wording. */
export function vanished<T extends Entry>(project: Project, backup: Backup<T>, lastBytes = Infinity): T[] {
  if (!backup.exists()) return [];
  // The backup is read first. An append reaches it last, so one that is under way is not taken for lost.
  const latest = new Map<unknown, T>();
  for (const entry of backup.copy.since(undefined, { lastBytes }).entries) {
    latest.delete(entry.meta.edits);
    latest.set(entry.id, entry);
  }
  return notPurged(project, backup.log.lacking([...latest.values()]));
}

/** Appends the vanished entries again. They keep their keys, so no session is told of one twice. */
export function restore(project: Project): Counts {
  const [insights = 0, stream = 0] = backupsOf(project).map((backup) => {
    backup.catchUp({ now: true });
    const entries = vanished(project, backup);
    if (entries.length === 0) return 0;
    prepareStore(project);
    backup.log.appendMany(entries);
    return entries.length;
  });
  reported(project.place).clear();
  return { insights, stream };
}
