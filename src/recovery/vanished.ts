import type { Entry } from "../format/entries.ts";
import { eachEntry } from "../format/slices.ts";
import { counted } from "../format/words.ts";
import { readRange } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import type { Backup } from "./backup.ts";
import { purgedKeys } from "./purge/purged.ts";

const BATCH = 1000;

export interface Counts {
  readonly insights: number;
  readonly stream: number;
}

export function inWords({ insights, stream }: Counts): string {
  const count = (number: number, noun: string): string[] => (number > 0 ? [counted(number, noun)] : []);
  return [...count(insights, "insight"), ...count(stream, "stream line")].join(" and ") || "nothing";
}

export const VANISHED_ADVICE = "`khala restore` brings them back, and `khala purge` forgets them in this clone only.";

/** An entry that the backup holds and the file does not. It has no text, since a whole store may have vanished. */
export interface Vanished {
  readonly id: string;
  /** Where its latest wording is in the backup. */
  readonly start: number;
  readonly end: number;
  /** The id of the file's entry that it belongs in front of. None if it belongs at the end. */
  readonly before: string | undefined;
}

/** Each entry once, in the order in which they were first written. `lastBytes` limits how much of the backup counts. */
export function vanished(project: Project, backup: Backup<Entry>, lastBytes = Infinity): Vanished[] {
  if (!backup.exists()) return [];
  // An append reaches the backup last. With its size taken first, one that is under way is not taken for lost.
  const size = backup.copy.stat()?.size ?? 0;
  const rankInFile = new Map<string, number>();
  const idsInFile: string[] = [];
  for (const { id } of backup.log.each()) if (!rankInFile.has(id)) rankInFile.set(id, idsInFile.push(id) - 1);

  const purged = purgedKeys(project).read();
  const isBackedUp = new Uint8Array(idsInFile.length);
  const lost = new Map<unknown, { id: string; start: number; end: number; first: number; after: number }>();
  /** The furthest entry in the file among those that the backup has had so far. */
  let after = -1;
  for (const { entry, start, end } of backup.copy.spans(lastBytes, size)) {
    const { id, meta } = entry;
    const earlier = lost.get(id) ?? lost.get(meta.edits);
    if (earlier && earlier.id !== id) lost.delete(earlier.id);
    const rank = rankInFile.get(id);
    if (rank !== undefined) {
      isBackedUp[rank] = 1;
      after = Math.max(after, rank);
    } else if (purged.size > 0 && purged.has(entry.key)) lost.delete(id);
    else lost.set(id, { id, start, end, first: earlier?.first ?? start, after: earlier?.after ?? after });
  }

  // Entries of the file that the backup never had are older than it, so nothing is put in front of those.
  let next = 0;
  return [...lost.values()]
    .sort((a, b) => a.first - b.first)
    .map(({ id, start, end, after }) => {
      while (next < idsInFile.length && (next <= after || !isBackedUp[next])) next++;
      return { id, start, end, before: idsInFile[next] };
    });
}

/** The entries themselves, in batches. */
export function* readVanished(copy: Log<Entry>, lost: readonly Vanished[]): Generator<Entry[]> {
  for (let at = 0; at < lost.length; at += BATCH) {
    const records = lost.slice(at, at + BATCH).map(({ start, end }) => readRange(copy.path, start, end));
    yield Array.from(eachEntry(copy.format, Buffer.concat(records)), ({ entry }) => entry);
  }
}
