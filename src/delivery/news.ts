import { cardsFor } from "../insights/cards.ts";
import { Ranker } from "../insights/relevance/ranker.ts";
import { guardStore } from "../recovery/feature.ts";
import type { Session } from "../sessions/session.ts";
import { brief, MOST_UNREAD } from "./briefing.ts";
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
import { composeNews } from "./news-text.ts";
import { type Cues, related } from "./related.ts";
import { noteworthy, unread } from "./unread.ts";

export interface Moment extends Cues {
  readonly reminder?: string | undefined;
  /** The bytes of an answer that the news rides on. */
  readonly usedBytes?: number;
}

const MOST_BYTES_BESIDE_BRIEFING = 2000;

/** Everything that is due, each thing once, however many processes ask at the same time. */
export function news(session: Session, moment: Moment = {}): Delivery {
  const { reminder, usedBytes = 0 } = moment;
  guardStore(session);
  const journal = session.reader.journal.refresh();
  const waiting = journal.position && journal.memo.isBriefingDue !== true ? unread(session) : undefined;
  if (!waiting || waiting.fresh.length > MOST_UNREAD) {
    return usedBytes > MOST_BYTES_BESIDE_BRIEFING ? NOTHING : brief(session, "refresh", { usedBytes, isUnasked: true });
  }

  const earlier = related(session, moment, waiting);
  const due = [waiting.correcting, waiting.fresh, waiting.silent, earlier.docs];
  if (due.every((list) => list.length === 0) && earlier.byFile.size + journal.inbox.size === 0 && !reminder) {
    // A process that stays can keep its place in memory: any other finds the same by reading a little more.
    if (session.isLongLived) journal.position = waiting.position;
    else if (waiting.position !== journal.position) journal.add({ position: waiting.position });
    return NOTHING;
  }

  const cardOf = cardsFor(session.place);
  const given = composeNews({
    corrections: waiting.correcting.slice(0, MOST_CORRECTIONS).map((each) => correctionOf(session, each, cardOf)),
    // A note without words waits to be told along with its like.
    notes: [...journal.inbox.values()].filter((note) => note.context || note.notice),
    fresh: waiting.fresh,
    rank: (docs) => new Ranker(docs).rank(interestOf(session), { limit: docs.length }),
    related: earlier.docs,
    reminder,
    cardOf,
    usedBytes,
  });

  const corrected = waiting.correcting.slice(0, given.corrections.length);
  const arrived = [...corrected.map(({ doc }) => doc), ...given.fresh];
  const current = corrected.filter(({ isCurrent }) => isCurrent).map(({ doc }) => doc);
  const shown = new Set(idsOf([...current, ...given.fresh, ...given.related]));
  const covered = [...earlier.byFile].filter(([, docs]) => idsOf(docs).every((id) => shown.has(id)));
  const notice = joinLines(
    noticeOf(session, noteworthy({ correcting: corrected, fresh: given.fresh })),
    ...given.notes.map((note) => note.notice),
  );
  const isOurs = journal.commit({
    position: arrived.length === waiting.correcting.length + waiting.fresh.length ? waiting.position : undefined,
    passed: [...waiting.silent, ...keysOf(arrived)],
    shown: [...shown],
    named: [...waiting.own, ...idsOf(arrived)].filter((id) => !shown.has(id)),
    covered: covered.map(([file]) => file),
    told: given.notes.map((note) => note.key),
  });
  return isOurs
    ? { text: given.text, insights: [...arrived, ...given.related], omitted: 0, notice }
    : news(session, moment);
}
