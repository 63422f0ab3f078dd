import type { InsightEntry, Span } from "../format/entries.ts";
import { InsightDoc, idsEndedBy } from "../insights/catalog.ts";
import { adoptKeys } from "../insights/known-keys.ts";
import { lapsedNow } from "../insights/lapse.ts";
import type { Session } from "../sessions/session.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { mayBelieve, passedBy, readingOf, withdrawnToken } from "./reader.ts";
import { unconfirmedKeys } from "./receipts.ts";

/** An entry that ends insights which this reader was given. */
export interface Correcting {
  readonly doc: InsightDoc;
  readonly ended: readonly string[];
  readonly isCurrent: boolean;
}

export interface Unread {
  readonly correcting: readonly Correcting[];
  readonly fresh: readonly InsightDoc[];
  /** Keys and tokens that need no word: the reader's own entries, and those withdrawn or lapsed before it saw them. */
  readonly silent: readonly string[];
  /** Ids of what the session wrote some other way than through this reader. It believes those too. */
  readonly own: readonly string[];
}

/** Changes nothing. */
export function unread(session: Session): Unread & { readonly position: Position } {
  const { entries, position, whole } = session.project.insights.since(readingOf(session).position);
  if (whole) adoptKeys(session.project, entries);
  return { ...unreadAmong(session, entries), position };
}

export function unreadAmong(session: Session, entries: readonly InsightEntry[]): Unread {
  if (entries.length === 0) return { correcting: [], fresh: [], silent: [], own: [] };
  const reading = readingOf(session);
  const isPassed = passedBy(session);
  const unseen = new Map<string, InsightEntry>();
  for (const entry of entries) if (!isPassed(entry.key)) unseen.set(entry.key, entry);
  const justEnded = new Set([...unseen.values()].flatMap(idsEndedBy));
  const own = [...unseen.values()].filter((entry) => session.wrote(entry)).map((entry) => entry.id);
  const mentioned = new Set(own);
  const believes = (id: string): boolean => mentioned.has(id) || mayBelieve(reading, id);

  const hasLapsed = lapsedNow(session.place);
  const correcting: Correcting[] = [];
  const fresh: InsightDoc[] = [];
  const silent = [...justEnded].map(withdrawnToken);
  for (const entry of unseen.values()) {
    const isEnded = justEnded.has(entry.id) || isPassed(withdrawnToken(entry.id)) || hasLapsed(entry);
    const isCurrent = entry.retracts.length === 0 && !isEnded;
    const ended = idsEndedBy(entry).filter(believes);
    if (ended.length > 0) {
      correcting.push({ doc: new InsightDoc(entry), ended, isCurrent });
      // If this one has been corrected in turn, the reason is in that correction.
      mentioned.add(entry.id);
    } else if (isCurrent && !session.wroteItself(entry)) fresh.push(new InsightDoc(entry));
    else silent.push(entry.key);
  }
  return { correcting, fresh, silent, own };
}

/** What the user should hear of: not a replacement that is itself withdrawn. */
export function noteworthy({ correcting, fresh }: Pick<Unread, "correcting" | "fresh">): InsightDoc[] {
  const inForce = correcting.filter(({ doc, isCurrent }) => isCurrent || doc.entry.retracts.length > 0);
  return [...inForce.map(({ doc }) => doc), ...fresh];
}

export function unreadDocs({ correcting, fresh }: Unread): InsightDoc[] {
  return [...correcting.map(({ doc }) => doc), ...fresh];
}

/**
 * By session key, with those that are not yet known to have arrived. The file is read once, from the place of the
 * session that is furthest behind.
 */
export function unreadCounts(project: Project, sessions: readonly Session[]): Map<string, number> {
  const positions = sessions.flatMap((session) => readingOf(session).position ?? []);
  const [first] = positions.sort((a, b) => a.resume - b.resume);
  const { entries, whole } = first ? project.insights.since(first) : { entries: [], whole: true };
  const countOf = (session: Session): number => {
    const { position } = readingOf(session);
    if (!position || !first) return 0;
    if (whole || position.inode !== first.inode) return unreadDocs(unread(session)).length;
    const later = entries.filter((entry) => first.resume + (entry as InsightEntry & Span).start >= position.resume);
    return unreadDocs(unreadAmong(session, later)).length;
  };
  return new Map(sessions.map((session) => [session.key, countOf(session) + unconfirmedKeys(session).length]));
}
