import { type BriefingParts, composeBriefing, MOST_INSIGHTS } from "../briefing/briefing.ts";
import type { StreamEntry } from "../format/entries.ts";
import { cardsFor } from "../project/cards.ts";
import type { Catalog, InsightDoc } from "../project/catalog.ts";
import { takeIn } from "../project/intake.ts";
import { recentStream, withoutCopies } from "../project/read.ts";
import { uncommittedFiles } from "../store/head.ts";
import { withdrawnToken } from "../store/reader.ts";
import { correctionOf, type Delivery, idsOf, interestOf, keysOf, noticeOf } from "./delivery.ts";
import type { Session } from "./session.ts";
import { siblingsOf } from "./status.ts";
import { type Unread, unread, unreadDocs } from "./unread.ts";

/** Past this many unread insights, a briefing stands in for the news. */
export const MOST_UNREAD = 200;
/** With so few insights, all are likely to fit, and their order is not worth starting git for. */
const FEW_INSIGHTS = 8;
const DIGEST_LINES = 15;

type Occasion = BriefingParts<InsightDoc>["occasion"];

/** From here on, only later insights are news, besides any unread ones that found no room. */
export function brief(session: Session, occasion: Occasion, { remark = "", usedBytes = 0 } = {}): Delivery {
  const { project, reader } = session;
  takeIn(project);
  const catalog = project.catalog();
  const waiting = reader.journal.refresh().position ? unread(session) : undefined;
  const owed = waiting && waiting.fresh.length <= MOST_UNREAD ? waiting : waiting && { ...waiting, fresh: [] };
  const cardOf = cardsFor(session.place);
  const correcting = owed?.correcting ?? [];
  const total = catalog.docs.reduce((count, doc) => count + Number(catalog.isCurrent(doc)), 0);

  const { text, corrections, full, titled } = composeBriefing({
    name: session.name,
    channel: session.channel,
    occasion: session.parent ? "subagent" : occasion,
    remark,
    usedBytes,
    siblings: siblingsOf(session),
    stream: digest(session),
    corrections: correcting.slice(0, MOST_INSIGHTS).map((each) => correctionOf(session, each, cardOf)),
    insights: candidates(session, catalog, total, owed),
    total,
    cardOf,
  });

  const corrected = correcting.slice(0, corrections.length);
  const given = new Set(
    keysOf([...corrected.map(({ doc }) => doc), ...full.filter((doc) => !isCorrecting(doc, owed))]),
  );
  const owedDocs = owed ? unreadDocs(owed) : [];
  const stillOwed = new Set(keysOf(owedDocs).filter((key) => !given.has(key)));
  const notice = noticeOf(
    session,
    owedDocs.filter(({ entry }) => given.has(entry.key)),
  );
  // Until the mark below is stored, a crash leads to another briefing.
  if (waiting) reader.journal.add({ memo: { isBriefingDue: true } });
  const keys = keysOf(catalog.docs).filter((key) => !stillOwed.has(key));
  reader.extendBaseline([...keys, ...[...catalog.endedBy.keys()].map(withdrawnToken)]);
  reader.journal.add({
    position: stillOwed.size === 0 ? catalog.position : undefined,
    shown: idsOf([...full, ...corrected.filter(({ isCurrent }) => isCurrent).map(({ doc }) => doc)]),
    named: idsOf(titled),
    memo: { isBriefingDue: false, hasLeftOut: full.length < total },
  });
  return { text, insights: [...full, ...titled], omitted: total - full.length - titled.length, notice };
}

function isCorrecting({ entry }: InsightDoc, owed: Unread | undefined): boolean {
  return owed?.correcting.some(({ doc }) => doc.entry.key === entry.key) ?? false;
}

/** Unread insights, then the most relevant of the others. */
function candidates(session: Session, catalog: Catalog, total: number, owed: Unread | undefined): InsightDoc[] {
  const interest = interestOf(session, total > FEW_INSIGHTS ? uncommittedFiles(session.place) : []);
  const first = owed?.fresh ?? [];
  const firstKeys = new Set(keysOf(first));
  const ranked = catalog.ranker.rank(interest, { limit: MOST_INSIGHTS, keep: catalog.isCurrent });
  return [...first, ...ranked.filter(({ entry }) => !firstKeys.has(entry.key))];
}

/** What sessions said lately, without the lines that the insights and the list of sessions already cover. */
function digest(session: Session): StreamEntry[] {
  const { entries } = recentStream(session.project);
  const isTelling = ({ meta }: StreamEntry): boolean =>
    !["insight", "join", "resume", "leave"].includes(`${meta.kind}`);
  const lines = withoutCopies(entries).filter(isTelling).slice(-DIGEST_LINES);
  return lines.map((entry) => session.project.stream.format.redact(entry));
}
