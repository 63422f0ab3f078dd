import type { InsightEntry } from "../format/entries.ts";
import { redacted } from "../insights/cards.ts";
import type { Catalog, InsightDoc } from "../insights/catalog.ts";
import { catalogOf } from "../insights/catalog.ts";
import { insightView } from "../insights/views.ts";
import type { Project } from "../store/project.ts";
import type { InsightLink, InsightPage, InsightView, Paging } from "./api.ts";
import { nameOf } from "./history.ts";
import { receiptsIn } from "./receipts.ts";

interface Query extends Paging {
  readonly q: string;
  /** With those that were replaced or retracted. */
  readonly all: boolean;
}

/** The best first, or without words the newest. A retraction is shown on what it retracts, never by itself. */
function matches(catalog: Catalog, { q, all, session }: Query): InsightDoc[] {
  const text = q.trim();
  const named = text && catalog.find(text.replace(/^\[(.*)\]$/, "$1"));
  if (named)
    return named.entry.retracts.length > 0 ? named.entry.retracts.flatMap((id) => catalog.find(id) ?? []) : [named];

  const keep = (doc: InsightDoc): boolean =>
    (all ? doc.entry.retracts.length === 0 : catalog.isCurrent(doc)) && (!session || nameOf(doc.entry) === session);
  const kept = catalog.docs.filter(keep).reverse();
  if (!text) return kept;
  // The ranker knows whole words only, and the last one is often still being typed.
  const literal = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i");
  const partial = kept.filter(({ title, body }) => literal.test(title) || literal.test(body));
  return [...new Set([...catalog.ranker.search(text, { limit: Infinity, keep }), ...partial])];
}

function linkTo(source: InsightDoc | InsightEntry): InsightLink {
  const { id, title } = insightView(source);
  return { id, title };
}

export function insightPage(project: Project, query: Query): InsightPage {
  const catalog = catalogOf(project);
  const found = matches(catalog, query);
  const receiptsOf = receiptsIn(project);
  const insights = found.slice(query.offset, query.offset + query.limit).map((doc): InsightView => {
    const { entry } = redacted(doc);
    const ending = catalog.endedBy.get(entry.id);
    const retraction = ending?.retracts.includes(entry.id) ? insightView(ending) : undefined;
    return {
      ...insightView(doc, ending),
      givenPaths: entry.paths,
      replaced: entry.replaces.flatMap((id) => catalog.find(id) ?? []).map(linkTo),
      replacedBy: ending && !retraction ? linkTo(ending) : null,
      retracted: retraction ? { session: retraction.session, reason: retraction.body } : null,
      ...receiptsOf(entry),
    };
  });
  return { insights, total: found.length };
}
