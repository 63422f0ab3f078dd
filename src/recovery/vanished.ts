import type { Entry } from "../format/entries.ts";
import { numberOfKey } from "../format/identity.ts";
import { KeyMap } from "../format/key-map.ts";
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
  /** Where its first wording is. */
  readonly first: number;
  /** The lineage, as a number, of the entry that it belongs in front of. None if it belongs at the end. */
  before: number | undefined;
}

interface Effort {
  /** How much of the backup's end counts. */
  readonly lastBytes?: number;
  /**
   * Once this many are found, the rest are not looked up among the purged, which takes long. Only a purge that was cut
   * off leaves such entries in the backup.
   */
  readonly mostChecked?: number;
}

/** Each entry once, in the order in which they were first written. */
export function vanished(project: Project, backup: Backup<Entry>, effort: Effort = {}): Vanished[] {
  const { lastBytes = Infinity, mostChecked = Infinity } = effort;
  if (!backup.exists()) return [];
  // An append reaches the backup last. With its size taken first, one that is under way is not taken for lost.
  const size = backup.copy.stat()?.size ?? 0;
  const rankInFile = new KeyMap();
  const inFile: number[] = [];
  for (const entry of backup.log.each()) {
    const [own = "", ...others] = lineagesOfCopies(entry);
    if (rankInFile.has(own)) continue;
    for (const lineage of [own, ...others]) rankInFile.set(lineage, inFile.length);
    inFile.push(numberOfKey(own));
  }

  let purged: ReadonlySet<string> | undefined;
  const isPurged = (entry: Entry): boolean => {
    purged ??= purgedKeys(project).read();
    return isAmong(purged, entry);
  };
  const isBackedUp = new Uint8Array(inFile.length);
  const lost = new Map<string, Vanished & { after: number }>();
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
    } else if (lost.size < mostChecked && isPurged(entry)) lost.delete(lineage);
    else
      lost.set(lineage, {
        id: entry.id,
        lineage,
        start,
        end,
        before: undefined,
        first: earlier?.first ?? start,
        after: earlier?.after ?? after,
      });
  }

  // Entries of the file that the backup never had are older than it, so nothing is put in front of those.
  let next = 0;
  const inOrder = [...lost.values()].sort((a, b) => a.first - b.first);
  for (const each of inOrder) {
    while (next < inFile.length && (next <= each.after || !isBackedUp[next])) next++;
    each.before = inFile[next];
  }
  return inOrder;
}

/** The entries themselves, in batches. */
export function* readVanished(copy: Log<Entry>, lost: readonly Vanished[]): Generator<Entry[]> {
  for (let at = 0; at < lost.length; at += BATCH) {
    // Most lie side by side, and are read at once.
    const runs: { start: number; end: number }[] = [];
    for (const { start, end } of lost.slice(at, at + BATCH)) {
      const last = runs.at(-1);
      if (last?.end === start) last.end = end;
      else runs.push({ start, end });
    }
    const records = runs.map(({ start, end }) => readRange(copy.path, start, end));
    yield Array.from(eachEntry(copy.format, Buffer.concat(records)), ({ entry }) => entry);
  }
}
