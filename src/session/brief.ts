import { type BriefingParts, composeBriefing, MOST_INSIGHTS } from "../briefing/briefing.ts";
import type { StreamEntry } from "../format/entries.ts";
import { cardsFor } from "../project/cards.ts";
import type { InsightDoc } from "../project/catalog.ts";
import { takeIn } from "../project/intake.ts";
import { recentStream, withoutCopies } from "../project/read.ts";
import { uncommittedFiles } from "../store/head.ts";
import type { Position } from "../store/position.ts";
import { withdrawnToken } from "../store/reader.ts";
import { correctionOf, type Delivery, idsOf, interestOf, keysOf, MOST_CORRECTIONS, noticeOf } from "./delivery.ts";
import type { Session } from "./session.ts";
import { siblingsOf } from "./status.ts";
import { type Unread, unreadAmong, unreadDocs } from "./unread.ts";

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
  const { position, tokens, total, best, owed } = survey(session);
  const cardOf = cardsFor(session.place);
  const { text, corrections, full, titled } = composeBriefing({
    name: session.name,
    channel: session.channel,
    occasion: session.parent ? "subagent" : occasion,
    remark,
    usedBytes,
    siblings: siblingsOf(session),
    stream: digest(session),
    corrections: owed.correcting.slice(0, MOST_CORRECTIONS).map((each) => correctionOf(session, each, cardOf)),
    insights: best,
    total,
    cardOf,
  });

  const corrected = owed.correcting.slice(0, corrections.length);
  const arrived = [...corrected.map(({ doc }) => doc), ...owed.fresh.filter((doc) => full.includes(doc))];
  const stillOwed = new Set(keysOf(unreadDocs(owed).filter((doc) => !arrived.includes(doc))));
  const notice = noticeOf(session, arrived);
  // Until the last mark is stored, a crash leads to another briefing.
  if (reader.journal.position) reader.journal.add({ memo: { isBriefingDue: true } });
  reader.extendBaseline(stillOwed.size > 0 ? tokens.filter((token) => !stillOwed.has(token)) : tokens);
  reader.journal.add({
    position: stillOwed.size === 0 ? position : undefined,
    shown: idsOf([...full, ...corrected.filter(({ isCurrent }) => isCurrent).map(({ doc }) => doc)]),
    named: idsOf(titled),
    memo: { isBriefingDue: false, hasLeftOut: full.length < total },
  });
  return { text, insights: [...full, ...titled], omitted: total - full.length - titled.length, notice };
}

interface Survey {
  readonly position: Position;
  /** All that is no news after this briefing. */
  readonly tokens: readonly string[];
  readonly total: number;
  /** Unread insights, then the most relevant of the others. */
  readonly best: readonly InsightDoc[];
  readonly owed: Unread;
}

/** One look at the catalog. A second would take in later entries, which would then count as seen. */
function survey(session: Session): Survey {
  const { docs, endedBy, isCurrent, position, ranker } = session.project.catalog();
  const entries = session.reader.journal.refresh().position ? docs.map(({ entry }) => entry) : [];
  const waiting = unreadAmong(session, entries);
  const owed = waiting.fresh.length > MOST_UNREAD ? { ...waiting, fresh: [] } : waiting;
  const total = docs.reduce((count, doc) => count + Number(isCurrent(doc)), 0);

  const interest = interestOf(session, total > FEW_INSIGHTS ? uncommittedFiles(session.place) : []);
  const freshKeys = new Set(keysOf(owed.fresh));
  const keep = (doc: InsightDoc): boolean => isCurrent(doc) && !freshKeys.has(doc.entry.key);
  const best = [...owed.fresh, ...ranker.rank(interest, { limit: MOST_INSIGHTS, keep })];
  return { position, tokens: [...keysOf(docs), ...[...endedBy.keys()].map(withdrawnToken)], total, best, owed };
}

/** What sessions said lately, without the lines that the insights and the list of sessions already cover. */
function digest(session: Session): StreamEntry[] {
  const { entries } = recentStream(session.project);
  const isTelling = ({ meta }: StreamEntry): boolean =>
    !["insight", "join", "resume", "leave"].includes(`${meta.kind}`);
  const lines = withoutCopies(entries).filter(isTelling).slice(-DIGEST_LINES);
  return lines.map((entry) => session.project.stream.format.redact(entry));
}
