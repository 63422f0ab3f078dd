import { basename } from "node:path";
import type { Entry, StreamEntry, Unreadable } from "../format/entries.ts";
import { firstCopies } from "../format/sameness.ts";
import { MAX_REPORTS } from "../format/source.ts";
import type { Log, LogRead } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import { scanLog } from "../store/scan.ts";
import { inline } from "../text/quote.ts";
import { cardsFor, LISTING_GIT_MS } from "./cards.ts";
import { catalogOf, type InsightDoc, idsEndedBy } from "./catalog.ts";
import { lapsedNow } from "./lapse.ts";
import { cardView, type Insight, insightView, type Message, messageView } from "./views.ts";

export interface UnreadableLine {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
}

export interface InsightList {
  readonly insights: Insight[];
  readonly unreadable: UnreadableLine[];
}

export interface MessageList {
  readonly stream: Message[];
  readonly unreadable: UnreadableLine[];
}

const LATEST_ENTRIES = 200;
const PART = 500;
const WHOLE_STREAM_LINES = 200;
const STREAM_TAIL_LINES = 100;

/** In file order. With `all`, withdrawn and lapsed insights and retractions too. */
export function listInsights(project: Project, { all = false } = {}): InsightList {
  const insights: Insight[] = [];
  const unreadable = visitInsights(project, { all }, (part) => insights.push(...part));
  return { insights, unreadable };
}

/** The same a part at a time, for a caller that need not hold them. Returns the unreadable lines. */
export function visitInsights(
  project: Project,
  { all }: { all?: boolean | undefined },
  visit: (part: Insight[]) => void,
): UnreadableLine[] {
  const catalog = catalogOf(project);
  const { docs, endedBy, isCurrent, hasLapsed } = catalog;
  const current = docs.filter(isCurrent);
  const cards = cardsFor(project.place, LISTING_GIT_MS);
  // Git may not have time for all, so it is asked about the newest first.
  if (current.length > LATEST_ENTRIES) cards.all(current.slice(-LATEST_ENTRIES).reverse());
  const marked = cards.each(current);
  const viewOf = (doc: InsightDoc): Insight => {
    if (isCurrent(doc)) return cardView(marked.next().value);
    return { ...insightView(doc, endedBy.get(doc.entry.id)), ...(hasLapsed(doc.entry) && { lapsed: true }) };
  };
  const listed = all ? docs : current;
  for (let at = 0; at < listed.length; at += PART) visit(listed.slice(at, at + PART).map(viewOf));
  return unreadableIn(project.insights, catalog);
}

/** The latest current insights, newest first, from the file's end alone. `total` is known only where that is all. */
export function latestInsights(project: Project, count: number): { insights: Insight[]; total: number | null } {
  const { entries, whole } = project.insights.last(LATEST_ENTRIES);
  const ended = new Set(entries.flatMap(idsEndedBy));
  const hasLapsed = lapsedNow(project.place);
  const holding = entries.filter((entry) => entry.retracts.length === 0 && !ended.has(entry.id) && !hasLapsed(entry));
  const current = [...new Map(holding.map((entry) => [entry.key, entry])).values()];
  const insights = current.slice(-count).map((entry) => insightView(entry));
  return { insights: insights.reverse(), total: whole ? current.length : null };
}

export function listStream(project: Project, { all = false } = {}): MessageList {
  const reading = all ? project.stream.all() : recentStream(project);
  return { stream: withoutCopies(reading.entries).map(messageView), unreadable: unreadableIn(project.stream, reading) };
}

/** The whole stream, a part at a time, for a caller that need not hold it. Returns the unreadable lines. */
export function visitStream({ stream }: Project, visit: (messages: Message[]) => void): UnreadableLine[] {
  const isFirstCopy = firstCopies();
  const listed: Unreadable[] = [];
  scanLog(stream, (entries, unreadable) => {
    visit(entries.filter(isFirstCopy).map(messageView));
    for (const each of unreadable) {
      if (listed.length < MAX_REPORTS) listed.push(each);
      else listed[MAX_REPORTS] ??= { line: each.line, reason: "more from here on cannot be read" };
    }
  });
  return unreadableIn(stream, { unreadable: listed });
}

/** The protocol's rule: a short stream is read whole, a long one by its tail. */
export function recentStream({ stream }: Project): Pick<LogRead<StreamEntry>, "entries" | "unreadable"> {
  const { entries, unreadable, whole } = stream.last(WHOLE_STREAM_LINES);
  return { entries: whole ? entries : entries.slice(-STREAM_TAIL_LINES), unreadable };
}

/** False for a task, and for Khala's own bookkeeping. */
export function isSaid({ meta, message }: StreamEntry): boolean {
  return (
    (meta.kind === undefined || meta.kind === "dependency") &&
    !/^(?:Session (?:joined|resumed|left|ended)\b|Shared file modified)/.test(message)
  );
}

/** A merge can store a line twice. */
export function withoutCopies(entries: readonly StreamEntry[]): StreamEntry[] {
  return entries.filter(firstCopies());
}

/** For those who would otherwise conclude that there is nothing more to know. By default only a long file's end is read. */
export function strayTextWarning(
  { insights }: Project,
  { unreadable: [first] }: Pick<LogRead<Entry>, "unreadable"> = insights.last(LATEST_ENTRIES),
): string | undefined {
  return (
    first &&
    `${inline(insights.path, 300)} has text that is no entry, from line ${first.line}. Khala passes none of that on, so read it there.`
  );
}

export function unreadableIn(log: Log<Entry>, { unreadable }: Pick<LogRead<Entry>, "unreadable">): UnreadableLine[] {
  return unreadable.map(({ line, reason }) => ({ file: basename(log.path), line, reason }));
}
