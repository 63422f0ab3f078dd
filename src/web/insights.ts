import type { InsightEntry } from "../format/entries.ts";
import { redacted } from "../insights/cards.ts";
import { type Catalog, catalogIfLoaded, catalogOf, InsightDoc, idsEndedBy } from "../insights/catalog.ts";
import { lapsedNow } from "../insights/lapse.ts";
import { insightView } from "../insights/views.ts";
import { isLarge } from "../store/large.ts";
import type { Project } from "../store/project.ts";
import type { InsightLink, InsightPage, InsightView, Paging } from "./api.ts";
import { receiptsIn } from "./receipts.ts";
import { ShownNames, withZone } from "./shown.ts";

interface Query extends Paging {
  readonly q: string;
  /** With those that were replaced or retracted, or have lapsed. */
  readonly all: boolean;
}

/** All insights, or the latest ones. */
export type Source = Pick<Catalog, "docs" | "endedBy" | "find" | "isCurrent" | "hasLapsed">;

const LATEST_ENTRIES = 300;

/** Undefined where the whole file is as good to use: it is small, or in memory already. */
export function endOfLargeFile(project: Project): Source | undefined {
  if (!isLarge(project.insights) || catalogIfLoaded(project)) return undefined;
  const { entries } = project.insights.last(LATEST_ENTRIES);
  const docs = [...new Map(entries.map((entry) => [entry.key, new InsightDoc(entry)])).values()];
  const endedBy = new Map(entries.flatMap((entry) => idsEndedBy(entry).map((id) => [id, entry] as const)));
  const hasLapsed = lapsedNow(project.place);
  return {
    docs,
    endedBy,
    hasLapsed,
    find: (id) => docs.find(({ entry }) => entry.id === id),
    isCurrent: ({ entry }) => entry.retracts.length === 0 && !endedBy.has(entry.id) && !hasLapsed(entry),
  };
}

/** A retraction is shown on what it retracts, never by itself. */
function filterFor(project: Project, source: Source, { all, session }: Query): (doc: InsightDoc) => boolean {
  const names = project.state(ShownNames);
  return (doc) =>
    (all ? doc.entry.retracts.length === 0 : source.isCurrent(doc)) && (!session || names.of(doc.entry) === session);
}

/** The best first, or without words the newest. */
function matches(catalog: Catalog, text: string, keep: (doc: InsightDoc) => boolean): InsightDoc[] {
  // An id may be pasted with the rest of its line of news, or with a sign from beside it.
  const id = (/\[([\w-]+)\]/.exec(text) ?? /^\W{0,3}([\w-]+)\W{0,3}$/.exec(text))?.[1];
  const named = id && (catalog.find(id) ?? catalog.find(id.toLowerCase()));
  if (named) {
    return named.entry.retracts.length > 0 ? named.entry.retracts.flatMap((id) => catalog.find(id) ?? []) : [named];
  }
  const kept = catalog.docs.filter(keep).reverse();
  if (!text) return kept;
  const literal = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i");
  // The ranker would take a path with a space in it for several words.
  const isPath = text.includes(" ") && /[./]/.test(text);
  const onPath = isPath ? kept.filter(({ entry }) => entry.metaMayMatch(literal) && entry.paths.includes(text)) : [];
  if (onPath.length > 0) return onPath;
  // The ranker knows whole words only, and the last one is often still being typed.
  const partial = kept.filter(({ title, body }) => literal.test(title) || literal.test(body));
  return [...new Set([...catalog.ranker.search(text, { limit: Infinity, keep }), ...partial])];
}

function linkTo(source: InsightDoc | InsightEntry): InsightLink {
  const { id, title } = insightView(source);
  return { id, title };
}

function viewsOf(project: Project, source: Source, docs: readonly InsightDoc[], isWhole: boolean): InsightView[] {
  const receiptsOf = receiptsIn(project);
  const replacedLink = (id: string): InsightLink[] => {
    const old = source.find(id);
    return old ? [linkTo(old)] : isWhole ? [] : [{ id, title: `[${id}]` }];
  };
  return docs.map((doc) => {
    const { entry } = redacted(doc);
    const ending = source.endedBy.get(entry.id);
    const retraction = ending?.retracts.includes(entry.id) ? insightView(ending) : undefined;
    return {
      ...insightView(doc, ending),
      ...(source.hasLapsed(entry) && { lapsed: true }),
      at: withZone(entry.at),
      givenPaths: entry.paths,
      replaced: entry.replaces.flatMap(replacedLink),
      replacedBy: ending && !retraction ? linkTo(ending) : null,
      retracted: retraction ? { session: retraction.session, reason: retraction.body } : null,
      ...receiptsOf(entry),
    };
  });
}

export function insightPage(project: Project, query: Query): InsightPage {
  const [text, end] = [query.q.trim(), query.offset + query.limit];
  const latest = text ? undefined : endOfLargeFile(project);
  const recent = latest?.docs.filter(filterFor(project, latest, query)).reverse() ?? [];
  if (latest && recent.length > end) {
    return { insights: viewsOf(project, latest, recent.slice(query.offset, end), false), total: null };
  }
  const catalog = catalogOf(project);
  const found = matches(catalog, text, filterFor(project, catalog, query));
  return { insights: viewsOf(project, catalog, found.slice(query.offset, end), true), total: found.length };
}
