import { join } from "node:path";
import type { Entry } from "../format/entries.ts";
import { counted } from "../format/words.ts";
import { prepareStore } from "../store/append.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { TokenList } from "../store/token-list.ts";
import { type Spare, sparesOf } from "./backup.ts";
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
export function reported({ state }: Place): TokenList {
  return new TokenList(join(state, "spare", "reported"));
}

/** What the spare holds and the file does not, each entry once and in its latest wording. */
export function vanished<T extends Entry>(project: Project, spare: Spare<T>, lastBytes = Infinity): T[] {
  if (!spare.exists()) return [];
  // The spare is read first. An append reaches it last, so one that is under way is not taken for lost.
  const latest = new Map<unknown, T>();
  for (const entry of spare.copy.since(undefined, { lastBytes }).entries) {
    latest.delete(entry.meta.edits);
    latest.set(entry.id, entry);
  }
  return notPurged(project.place, spare.log.lacking([...latest.values()]));
}

/** Appends the vanished entries again. They keep their keys, so no session is told of one twice. */
export function restore(project: Project): Counts {
  const [insights = 0, stream = 0] = sparesOf(project).map((spare) => {
    spare.catchUp({ now: true });
    const entries = vanished(project, spare);
    if (entries.length === 0) return 0;
    prepareStore(project);
    spare.log.appendMany(entries);
    return entries.length;
  });
  reported(project.place).clear();
  return { insights, stream };
}
