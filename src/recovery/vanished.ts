import type { Entry } from "../format/entries.ts";
import { editTracker, isAmong, lineageOf, lineagesOfCopies } from "../format/sameness.ts";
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
  readonly lineage: string;
  /** Where its latest wording is in the backup. */
  readonly start: number;
  readonly end: number;
  /** The lineage of the file's entry that it belongs in front of. None if it belongs at the end. */
  readonly before: string | undefined;
}

/** Each entry once, in the order in which they were first written. `lastBytes` limits how much of the backup counts. */
export function vanished(project: Project, backup: Backup<Entry>, lastBytes = Infinity): Vanished[] {
  if (!backup.exists()) return [];
  // An append reaches the backup last. With its size taken first, one that is under way is not taken for lost.
  const size = backup.copy.stat()?.size ?? 0;
  const rankInFile = new Map<string, number>();
  const inFile: string[] = [];
  for (const entry of backup.log.each()) {
    const [own = "", ...others] = lineagesOfCopies(entry);
    if (rankInFile.has(own)) continue;
    for (const lineage of [own, ...others]) rankInFile.set(lineage, inFile.length);
    inFile.push(own);
  }

  const purged = purgedKeys(project).read();
  const isBackedUp = new Uint8Array(inFile.length);
  const lost = new Map<string, Omit<Vanished, "before"> & { first: number; after: number }>();
  const editedBy = editTracker();
  /** The furthest entry in the file among those that the backup has had so far. */
  let after = -1;
  for (const { entry, start, end } of backup.copy.spans(lastBytes, size)) {
    const lineage = lineageOf(entry);
    const edited = editedBy(entry) ?? lineage;
    const earlier = lost.get(lineage) ?? lost.get(edited);
    lost.delete(edited);
    const rank = rankInFile.get(lineage);
    if (rank !== undefined) {
      isBackedUp[rank] = 1;
      after = Math.max(after, rank);
    } else if (isAmong(purged, entry)) lost.delete(lineage);
    else
      lost.set(lineage, {
        id: entry.id,
        lineage,
        start,
        end,
        first: earlier?.first ?? start,
        after: earlier?.after ?? after,
      });
  }

  // Entries of the file that the backup never had are older than it, so nothing is put in front of those.
  let next = 0;
  return [...lost.values()]
    .sort((a, b) => a.first - b.first)
    .map(({ id, lineage, start, end, after }) => {
      while (next < inFile.length && (next <= after || !isBackedUp[next])) next++;
      return { id, lineage, start, end, before: inFile[next] };
    });
}

/** The entries themselves, in batches. */
export function* readVanished(copy: Log<Entry>, lost: readonly Vanished[]): Generator<Entry[]> {
  for (let at = 0; at < lost.length; at += BATCH) {
    const records = lost.slice(at, at + BATCH).map(({ start, end }) => readRange(copy.path, start, end));
    yield Array.from(eachEntry(copy.format, Buffer.concat(records)), ({ entry }) => entry);
  }
}
