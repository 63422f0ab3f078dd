import { authorOf } from "../briefing/card.ts";
import type { Entry, StreamEntry } from "../format/entries.ts";
import { isAbout, pathsIn } from "../relevance/paths.ts";
import { type Doc, Ranker } from "../relevance/ranker.ts";
import type { Position } from "../store/position.ts";
import type { Catalog, InsightDoc } from "./catalog.ts";
import type { Project } from "./project.ts";
import { withoutCopies } from "./read.ts";
import { takeIn } from "./safekeeping/intake.ts";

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
const WARMING_MS = 100;

const streamIndexes = new WeakMap<Project, { ranker: Ranker<MessageDoc>; position: Position; since: number }>();

/** Current insights, best first. */
export function searchInsights(project: Project, query: Query): InsightDoc[] {
  takeIn(project);
  const catalog = project.catalog();
  const passes = filterOf(catalog.ranker, query);
  const keep = (doc: InsightDoc): boolean => passes(doc) && catalog.isCurrent(doc);
  const id = query.text?.match(/^\s*\[?([a-z\d]{8})\]?\s*$/)?.[1];
  const matches = best(catalog.ranker, query, keep);
  // Any word of eight letters looks like an id, and looking one up costs more than a search.
  const named = id && (matches.length === 0 || /\d/.test(id)) ? latestForm(catalog, id) : undefined;
  return named && keep(named) ? [named, ...matches.filter((doc) => doc !== named)].slice(0, query.limit) : matches;
}

/** The insight of that id or, if it was replaced, what stands in its place now. */
function latestForm(catalog: Catalog, id: string): InsightDoc | undefined {
  const chain = new Set([id]);
  for (const each of chain) chain.add(catalog.endedBy.get(each)?.id ?? each);
  return catalog.find([...chain].at(-1) ?? id);
}

/** Among the latest lines of the stream, best first. Lines that only announce an insight are left out. */
export function searchStream(project: Project, query: Query): StreamEntry[] {
  const known = streamIndexes.get(project);
  const isLean = known && known.position.size - known.since < SEARCHED_STREAM_BYTES;
  const from = isLean ? known : undefined;
  const { entries, position, whole } = project.stream.since(from?.position, { lastBytes: SEARCHED_STREAM_BYTES });
  const index =
    from && !whole ? { ...from, position } : { ranker: new Ranker<MessageDoc>([]), position, since: position.size };
  streamIndexes.set(project, index);
  for (const entry of entries) index.ranker.add(new MessageDoc(entry));
  // Whoever searches twice is likely to go on.
  if (from) index.ranker.warm(WARMING_MS);
  const passes = filterOf(index.ranker, query);
  const found = best(index.ranker, query, (doc) => passes(doc) && doc.entry.meta.kind !== "insight");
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

function best<T extends Doc>(ranker: Ranker<T>, { text, limit }: Query, keep: (doc: T) => boolean): T[] {
  return text?.trim() ? ranker.search(text, { limit, keep }) : ranker.rank({}, { limit, keep });
}

function filterOf<T extends Doc & { entry: Entry }>(ranker: Ranker<T>, query: Query): (doc: T) => boolean {
  const { since } = query;
  const session = query.session?.toLowerCase();
  const path = query.path === "." ? undefined : query.path;
  const about = new Set(path ? ranker.about(path) : []);
  // The path may also be a folder above one of the doc's, or the end of it.
  const isWithin = (own: string): boolean => path !== undefined && own.includes(path) && isAbout([path], own);
  return (doc) =>
    (!path || about.has(doc) || doc.paths.some(isWithin)) &&
    (!session || [doc.entry.session, authorOf(doc.entry)].some((name) => name.toLowerCase() === session)) &&
    (!since || Date.parse(doc.entry.at ?? "") >= since.getTime());
}
