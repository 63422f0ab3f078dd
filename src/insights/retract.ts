import { batchesOf } from "../format/batches.ts";
import type { InsightEntry } from "../format/entries.ts";
import { redactEntry } from "../format/records.ts";
import { withdrawnTitle } from "../format/words.ts";
import type { Author, Written } from "../store/messages.ts";
import type { Project } from "../store/project.ts";
import type { Found } from "./lookup.ts";
import { announceIfMissed, checkCanEnd, composerFor, mustFind, publish, storeInsight } from "./write.ts";

export interface Withdrawal {
  readonly id: string;
  readonly reason: string;
}

const ENTRIES_PER_WRITE = 500;
const RETRY_MS = 60 * 60_000;

export function writeRetraction(project: Project, author: Author, id: string, reason: string): Written<InsightEntry> {
  return storeInsight(project, author, titleFor(mustFind(project, id)), reason, { retracts: [id] });
}

/** One for each id. All are composed first, so that a wrong id or reason leaves the files as they were. */
export function writeRetractions(
  project: Project,
  author: Author,
  withdrawals: readonly Withdrawal[],
): Written<InsightEntry>[] {
  const compose = composerFor(author);
  const reasons = new Map(withdrawals.map(({ id, reason }) => [id, reason]));
  const retractions = Array.from(reasons, ([id, reason]): Written<InsightEntry> => {
    const found = mustFind(project, id);
    const earlier = ownRetraction(author, found);
    if (earlier) return { entry: earlier, redacted: [], isRepeat: true };
    checkCanEnd(found);
    return compose(titleFor(found), reason, { retracts: [id] });
  });
  const repeats = retractions.flatMap(({ entry, isRepeat }) => (isRepeat && isRecent(entry) ? entry : []));
  announceIfMissed(project, author, repeats.slice(-ENTRIES_PER_WRITE));
  const fresh = retractions.flatMap(({ entry, isRepeat }) => (isRepeat ? [] : entry));
  for (const batch of batchesOf(fresh, ENTRIES_PER_WRITE)) publish(project, author, batch);
  return retractions;
}

/** Throws unless the insight can be retracted, or this author has retracted it already. */
export function checkCanRetract(project: Project, author: Author, id: string): void {
  const found = mustFind(project, id);
  if (!ownRetraction(author, found)) checkCanEnd(found);
}

function ownRetraction({ name }: Author, { entry, endedBy }: Found): InsightEntry | undefined {
  return endedBy?.session === name && endedBy.retracts.includes(entry.id) ? endedBy : undefined;
}

/** The line of an older one may lie too far up the stream to be found. */
function isRecent({ at }: InsightEntry): boolean {
  return Date.now() - Date.parse(at ?? "") < RETRY_MS;
}

function titleFor({ entry }: Found): string {
  return withdrawnTitle(redactEntry(entry).title);
}
