import { authorOf } from "../format/author.ts";
import type { Entry, StreamEntry } from "../format/entries.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import type { Card } from "./card-text.ts";
import { type Cards, doubtfulLower } from "./cards.ts";
import type { Catalog, InsightDoc } from "./catalog.ts";
import { catalogOf } from "./catalog.ts";
import { withoutCopies } from "./read.ts";
import { pathsIn } from "./relevance/paths.ts";
import { type Doc, Ranker } from "./relevance/ranker.ts";
import { loadStoredIndex } from "./stored-index.ts";

export interface Query {
  /** Words or an id. Without any, the newest come first. */
  readonly text?: string | undefined;
  readonly session?: string | undefined;
  /** A file or folder, from the top of the checkout. */
  readonly path?: string | undefined;
  /** Only entries written at or after this time. Undated ones are left out. */
  readonly since?: Date | undefined;
  readonly limit: number;
}

/** About 20,000 lines. */
const SEARCHED_STREAM_BYTES = 4 * 1024 * 1024;

const DOUBT_PLACES = 10;

class StreamSearch {
  /** `since` is the stream's size when the index was begun. */
  index: { ranker: Ranker<MessageDoc>; position: Position; since: number } | undefined;
}

/** Current insights, best first, as they stand to the reader whom `cards` are for. */
export function searchInsights(project: Project, query: Query, cards: Cards): Card[] {
  loadStoredIndex(project);
  const catalog = catalogOf(project);
  const id = query.text?.match(/^\s*\[?([a-z\d]{8})\]?\s*$/)?.[1];
  const ranked = best(catalog.ranker, { ...query, limit: query.limit + DOUBT_PLACES }, catalog.isCurrent);
  // Without words, the order is that of time.
  const matches = doubtfulLower(ranked, cards, query.limit, query.text?.trim() ? DOUBT_PLACES : 0);
  // Any word of eight letters looks like an id, and looking one up costs more than a search.
  const named = id && (matches.length === 0 || /[\d[]/.test(query.text ?? "")) ? latestForm(catalog, id) : undefined;
  if (!named || !catalog.isCurrent(named)) return cards.all(matches);
  return cards.all([named, ...matches.filter((doc) => doc !== named)].slice(0, query.limit));
}

/** The insight of that id or, if it was replaced, what stands in its place now. */
function latestForm(catalog: Catalog, id: string): InsightDoc | undefined {
  const chain = new Set([id]);
  for (const each of chain) chain.add(catalog.endedBy.get(each)?.id ?? each);
  return catalog.find([...chain].at(-1) ?? id);
}

/** Among the latest lines of the stream, best first. Lines that only announce an insight are left out. */
export function searchStream(project: Project, query: Query): StreamEntry[] {
  const search = project.state(StreamSearch);
  const known = search.index;
  const isLean = known && known.position.size - known.since < SEARCHED_STREAM_BYTES;
  const from = isLean ? known : undefined;
  const { entries, position, whole } = project.stream.since(from?.position, { lastBytes: SEARCHED_STREAM_BYTES });
  const index =
    from && !whole ? { ...from, position } : { ranker: new Ranker<MessageDoc>([]), position, since: position.size };
  search.index = index;
  for (const entry of entries) index.ranker.add(new MessageDoc(entry));
  // A second search in one process suggests more, so preparing the index now pays.
  if (from) index.ranker.warm();
  const found = best(index.ranker, query, (doc) => doc.entry.meta.kind !== "insight");
  return withoutCopies(found.map((doc) => doc.entry));
}

class MessageDoc implements Doc {
  readonly entry: StreamEntry;
  readonly title: string;
  readonly body = "";
  readonly givenPaths = [];

  constructor(entry: StreamEntry) {
    this.entry = entry;
    this.title = entry.message;
  }

  get paths(): string[] {
    return pathsIn(this.title);
  }
}

function best<T extends Doc & { entry: Entry }>(ranker: Ranker<T>, query: Query, isWanted: (doc: T) => boolean): T[] {
  const { text, path, limit } = query;
  const within = path && path !== "." ? new Set(ranker.within(path)) : undefined;
  const keep = (doc: T): boolean => within?.has(doc) !== false && isWanted(doc) && passes(doc.entry, query);
  if (text?.trim()) return ranker.search(text, { limit, keep });
  return within ? [...within].filter(keep).slice(0, limit) : ranker.newest({ limit, keep });
}

function passes(entry: Entry, { session, since }: Query): boolean {
  const isBy = (name: string): boolean => name.toLowerCase() === session?.toLowerCase();
  if (session && !isBy(entry.session) && !isBy(authorOf(entry))) return false;
  return !since || Date.parse(entry.at ?? "") >= since.getTime();
}
