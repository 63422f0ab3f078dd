import type { Entry } from "../format/entries.ts";
import { numberOfKey } from "../format/identity.ts";
import { KeyMap } from "../format/key-map.ts";
import { NumberList } from "../format/number-list.ts";
import { editTracker, isAmong, lineageOf, lineagesOfCopies } from "../format/sameness.ts";
import { counted } from "../format/words.ts";
import type { Project } from "../store/project.ts";
import type { Backup } from "./backup.ts";
import { purgedKeys } from "./purge/purged.ts";
import { readVanished, VanishedList } from "./vanished-list.ts";

const FILE_REACH = 4;

export interface Counts {
  readonly insights: number;
  readonly stream: number;
}

export function inWords({ insights, stream }: Counts): string {
  const count = (number: number, noun: string): string[] => (number > 0 ? [counted(number, noun)] : []);
  return [...count(insights, "insight"), ...count(stream, "stream line")].join(" and ") || "nothing";
}

export const VANISHED_ADVICE = "`khala restore` brings them back, and `khala purge` forgets them in this clone only.";

interface Effort {
  /** How much of the backup's end counts. The file is then read only a few times as far back, at first. */
  readonly lastBytes?: number;
  /**
   * Once this many are found, the rest are not looked up among the purged, which takes long. Only a purge that was cut
   * off leaves such entries in the backup.
   */
  readonly mostChecked?: number;
}

/** Each entry once, in the order in which they were first written. */
export function vanished(project: Project, backup: Backup<Entry>, effort: Effort = {}): VanishedList {
  const { lastBytes = Infinity, mostChecked = Infinity } = effort;
  if (!backup.exists()) return new VanishedList(() => undefined);
  // An append reaches the backup last. With its size taken first, one that is under way is not taken for lost.
  const size = backup.copy.stat()?.size ?? 0;
  const rankInFile = new KeyMap();
  const inFile = new NumberList(Float64Array);
  for (const entry of backup.log.each(FILE_REACH * lastBytes)) {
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
  // Entries of the file that the backup never had are older than it, so nothing is put in front of those.
  const lost = new VanishedList((rank) => {
    const next = isBackedUp.indexOf(1, rank);
    return next < 0 ? undefined : inFile.at(next);
  });
  const editedBy = editTracker();
  /** How many of the file's entries lie up to the furthest that the backup has had so far. */
  let passed = 0;
  for (const span of backup.copy.spans(lastBytes, size)) {
    const { entry } = span;
    const [lineage, edited] = [lineageOf(entry), editedBy(entry)];
    const rank = rankInFile.get(lineage);
    if (rank === undefined && !(lost.count < mostChecked && isPurged(entry))) {
      lost.add(lineage, edited, span, passed);
      continue;
    }
    lost.remove(lineage);
    if (edited !== undefined) lost.remove(edited);
    if (rank === undefined) continue;
    isBackedUp[rank] = 1;
    passed = Math.max(passed, rank + 1);
  }
  if (lost.count > 0 && (backup.log.stat()?.size ?? 0) > FILE_REACH * lastBytes) removeThoseAbove(lost, backup);
  return lost;
}

function removeThoseAbove(lost: VanishedList, { log, copy }: Backup<Entry>): void {
  const lacking = new Set(log.lacking([...readVanished(copy, lost.each())].flat()).map(lineageOf));
  for (const { lineage } of lost.each()) if (!lacking.has(lineage)) lost.remove(lineage);
}
