import type { StreamEntry } from "../format/entries.ts";
import { uncommittedFiles } from "../git/known-files.ts";
import { type Cards, cardsFor, doubtfulLower } from "../insights/cards.ts";
import type { InsightDoc } from "../insights/catalog.ts";
import { catalogOf } from "../insights/catalog.ts";
import { promotedFor } from "../insights/promote/promoted.ts";
import { isSaid, recentStream, strayTextWarning, withoutCopies } from "../insights/read.ts";
import { loadStoredIndex, storeIndex } from "../insights/stored-index.ts";
import type { Session } from "../sessions/session.ts";
import type { Position } from "../store/position.ts";
import { type BriefingParts, composeBriefing, MOST_INSIGHTS } from "./briefing-text.ts";
import {
  correctionOf,
  type Delivery,
  idsOf,
  interestOf,
  joinLines,
  keysOf,
  MOST_CORRECTIONS,
  NOTHING,
  noticeOf,
} from "./delivery.ts";
import { dueNotes, readingOf, withdrawnToken } from "./reader.ts";
import type { ReadingChange, Route } from "./reading-state.ts";
import { READING } from "./reading-state.ts";
import { RECEIPT_BYTES, ship } from "./receipts.ts";
import { SeenKeys } from "./seen-keys.ts";
import { siblingsOf } from "./siblings.ts";
import { noteworthy, type Unread, unreadAmong, unreadDocs } from "./unread.ts";

/** Past this many unread insights, a briefing stands in for the news. */
export const MOST_UNREAD = 200;
/** With so few insights, all are likely to fit, and their order is not worth starting git for. */
const FEW_INSIGHTS = 8;
/** About as many as a briefing gives in full and by title. */
const DOUBT_PLACES = 50;
const DIGEST_LINES = 15;

type Occasion = BriefingParts<InsightDoc>["occasion"];

interface BriefOptions {
  readonly remark?: string | undefined;
  readonly usedBytes?: number;
  /** It stands in for news, which several processes may be about to deliver. */
  readonly isUnasked?: boolean;
  readonly route?: Route | undefined;
}

/** From here on, only later insights are news, besides any unread ones that found no room. */
export function brief(session: Session, occasion: Occasion, options: BriefOptions = {}): Delivery {
  const { remark = "", usedBytes = 0, isUnasked = false, route } = options;
  const journal = session.journal(READING);
  const { version } = journal;
  // The seen keys grow before the briefing is recorded. If the process dies in between, it must be briefed again.
  if (journal.read().position && !journal.read().isBriefingDue) journal.add({ isBriefingDue: true });
  const cardOf = cardsFor(session.place);
  const { position, docs, withdrawn, total, best, owed, flood, promoted } = selectInsights(session, cardOf);
  const { text, corrections, notes, full, titled } = composeBriefing({
    name: session.name,
    channel: session.channel,
    occasion: session.parent ? "subagent" : occasion,
    remark,
    strayText: session.parent ? undefined : strayTextWarning(session.project, catalogOf(session.project)),
    usedBytes: usedBytes + RECEIPT_BYTES,
    siblings: siblingsOf(session),
    stream: recentMessages(session),
    corrections: owed.correcting.slice(0, MOST_CORRECTIONS).map((each) => correctionOf(session, each, cardOf)),
    notes: dueNotes(session),
    insights: best,
    total,
    hasPromoted: promoted.length > 0,
    bytesOf: ({ title, body }) => Buffer.byteLength(title + body),
    cardOf,
  });

  const corrected = owed.correcting.slice(0, corrections.length);
  const shownFresh = owed.fresh.filter((doc) => full.includes(doc));
  const arrived = [...corrected.map(({ doc }) => doc), ...shownFresh];
  const stillOwed = keyNumbersOf(unreadDocs(owed).filter((doc) => !arrived.includes(doc)));
  const discovered = noticeOf(session, noteworthy({ correcting: corrected, fresh: [...shownFresh, ...flood] }));
  const notice = joinLines(discovered, ...notes.map((note) => note.notice));
  session
    .state(SeenKeys)
    .extend(stillOwed.size > 0 ? docs.filter((doc) => !stillOwed.has(doc.keyNumber)) : docs, withdrawn);
  const replacements = corrected.filter(({ isCurrent }) => isCurrent).map(({ doc }) => doc);
  const keys = keysOf(arrived);
  const shipped = ship(text, route, { keys, isBriefing: true });
  const change: ReadingChange = {
    position: stillOwed.size === 0 ? position : undefined,
    passed: keys,
    at: Date.now(),
    shown: idsOf([...replacements, ...full]),
    named: [...owed.own, ...promoted, ...idsOf([...titled, ...corrected.map(({ doc }) => doc)])],
    notes: notes.map(({ key }) => key),
    isBriefingDue: false,
    hasLeftOut: full.length < total,
    sent: shipped.sent,
  };
  if (!journal.commit(change, version)) {
    // Another process has delivered meanwhile. If that was this same briefing, it need not come twice.
    return isUnasked && !journal.read().isBriefingDue ? NOTHING : brief(session, occasion, options);
  }
  const insights = [...replacements, ...full, ...titled];
  return { text: shipped.text, insights, omitted: total - full.length - titled.length, notice };
}

interface Selection {
  readonly position: Position;
  /** Every insight, and a token for each id that has ended. After this briefing, only those still owed are news. */
  readonly docs: readonly InsightDoc[];
  readonly withdrawn: readonly string[];
  /** Current insights, less those that come as corrections or are promoted. */
  readonly total: number;
  /** Unread insights, then the most relevant of the others. */
  readonly best: readonly InsightDoc[];
  readonly owed: Unread;
  /** Unread insights that are too many to be owed. */
  readonly flood: readonly InsightDoc[];
  /** Ids of those that the agent has from the checkout's instructions. */
  readonly promoted: readonly string[];
}

/** Reads the catalog once and copies its list, which a later read may extend by entries that must not count as seen. */
function selectInsights(session: Session, cards: Cards): Selection {
  loadStoredIndex(session.project);
  const catalog = catalogOf(session.project);
  storeIndex(session.project, catalog);
  const { docs, endedBy, isCurrent, position, ranker } = catalog;
  const reading = readingOf(session);
  const unseen = reading.position ? session.state(SeenKeys).unseen(docs, reading.owed) : [];
  const entries = unseen.map(({ entry }) => entry);
  const waiting = unreadAmong(session, entries);
  const flood = waiting.fresh.length > MOST_UNREAD ? waiting.fresh : [];
  const owed = flood.length > 0 ? { ...waiting, fresh: [] } : waiting;
  const owedKeys = keyNumbersOf(unreadDocs(owed));
  const isOwed = (doc: InsightDoc): boolean => owedKeys.size > 0 && owedKeys.has(doc.keyNumber);
  const promoted = promotedFor(session.project, session.place, session.profile.host);
  const isPromoted = (doc: InsightDoc): boolean => promoted.size > 0 && promoted.has(doc.id) && !isOwed(doc);
  const replacements = owed.correcting.filter((each) => each.isCurrent).length;
  const total = docs.reduce((count, doc) => count + Number(isCurrent(doc) && !isPromoted(doc)), -replacements);

  const interest = interestOf(session, total > FEW_INSIGHTS ? uncommittedFiles(session.place) : []);
  const keep = (doc: InsightDoc): boolean => isCurrent(doc) && !isOwed(doc) && !isPromoted(doc);
  // Unless all may fit, much of the room goes to a few in full, and the later ones are not worth parsing.
  const ranked = ranker.rank(interest, { limit: total > MOST_INSIGHTS ? 2 * DOUBT_PLACES : MOST_INSIGHTS, keep });
  const [likely, others] = [ranked.slice(0, 2 * DOUBT_PLACES), ranked.slice(2 * DOUBT_PLACES)];
  cards.doubtful([...owed.fresh, ...likely]);
  const best = [...owed.fresh, ...doubtfulLower(likely, cards, likely.length, DOUBT_PLACES), ...others];
  const withdrawn = [...endedBy.keys()].map(withdrawnToken);
  return { position, docs: [...docs], withdrawn, total, best, owed, flood, promoted: [...promoted.keys()] };
}

function keyNumbersOf(docs: readonly InsightDoc[]): Set<number> {
  return new Set(docs.map((doc) => doc.keyNumber));
}

/** What sessions said lately. Tasks are in the list of sessions. */
function recentMessages({ project }: Session): StreamEntry[] {
  return withoutCopies(recentStream(project).entries.filter(isSaid).slice(-DIGEST_LINES));
}
