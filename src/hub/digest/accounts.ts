import { authorOf } from "../../format/author.ts";
import type { Entry, StreamEntry } from "../../format/entries.ts";
import { taskIn } from "../../format/words.ts";
import { catalogOf, type InsightDoc } from "../../insights/catalog.ts";
import { isSaid } from "../../insights/read.ts";
import type { Project } from "../../store/project.ts";
import { scanLog } from "../../store/scan.ts";

/** What one writer put in the two files during a period. */
export interface Account {
  readonly name: string;
  /** Its entries' `by`. Undefined for a writer that never joined. */
  readonly author: string | undefined;
  lastAt: number;
  taskLine?: StreamEntry;
  lastSaid?: StreamEntry;
  /** Those that still hold, oldest first. */
  readonly insights: InsightDoc[];
}

const FIRST_BYTES = 1 << 20;

/** A `since` of Infinity stands for no period, and reads neither file. */
export function accountsSince(project: Project, since: number): Account[] {
  if (since === Infinity) return [];
  const byAuthor = new Map<string, Account>();
  const byName = new Map<string, Account>();
  /** A name can pass to another session, so it decides only where an entry does not say whose it is. */
  function accountOf(entry: Entry, time: number): Account {
    const name = authorOf(entry);
    const by = entry.metaMayMatch(/\bby\b/) && entry.meta.by;
    const author = typeof by === "string" ? by : undefined;
    const account = (author ? byAuthor.get(author) : byName.get(name)) ?? { name, author, lastAt: time, insights: [] };
    byAuthor.set(author ?? ` ${name}`, byAuthor.get(author ?? ` ${name}`) ?? account);
    byName.set(name, account);
    account.lastAt = Math.max(account.lastAt, time);
    return account;
  }

  visitSince(project, since, (entry) => {
    const account = accountOf(entry, timeOf(entry));
    if (taskIn(entry.message)) account.taskLine = entry;
    else if (isSaid(entry)) account.lastSaid = entry;
  });

  const { docs, isCurrent } = catalogOf(project);
  const lastBefore = docs.findLastIndex(({ entry }) => timeOf(entry) < since);
  for (const [index, doc] of docs.entries()) {
    const time = timeOf(doc.entry);
    // A heading by hand has no date. It counts if nothing older follows it, and its writer has logged in the period.
    const isRecent = Number.isNaN(time) ? index > lastBefore && byName.has(authorOf(doc.entry)) : time >= since;
    if (isRecent && isCurrent(doc)) accountOf(doc.entry, time || 0).insights.push(doc);
  }
  return [...new Set(byAuthor.values())];
}

/** Reads back only about as far as the period reaches. */
function visitSince({ stream }: Project, since: number, visit: (entry: StreamEntry) => void): void {
  const size = stream.stat()?.size ?? 0;
  // Sync can append an old line among new ones, so it is the first that counts.
  const reachesBack = (bytes: number): boolean => {
    const [first] = stream.each(bytes);
    return first !== undefined && timeOf(first) < since;
  };
  let bytes = FIRST_BYTES;
  while (bytes < size && !reachesBack(bytes)) bytes *= 2;
  scanLog(stream, (entries) => entries.filter((entry) => timeOf(entry) >= since).forEach(visit), bytes);
}

/** NaN for an undated entry. */
function timeOf({ at }: Entry): number {
  return Date.parse(at ?? "");
}
