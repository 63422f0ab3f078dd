import { cardsFor } from "../insights/cards.ts";
import { Ranker } from "../insights/relevance/ranker.ts";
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
import { dueNotes } from "./reader.ts";
import type { ReadingChange, Route } from "./reading-state.ts";
import { READING } from "./reading-state.ts";
import { RECEIPT_BYTES, ship, undoUnprinted } from "./receipts.ts";
import { type Cues, related } from "./related.ts";
import { dueReminders, noteReminded } from "./reminders.ts";
import { noteworthy, unread } from "./unread.ts";

export interface NewsOptions extends Cues {
  /** Reminders to share are for hooks: they would be out of place in the answer of `share` itself. */
  readonly reminds?: boolean;
  /** The bytes of an answer that the news rides on. */
  readonly usedBytes?: number;
  readonly route?: Route | undefined;
}

const MOST_BYTES_BESIDE_BRIEFING = 2000;

/** Everything that is due, each thing once, however many processes ask at the same time. */
export function news(session: Session, options: NewsOptions = {}): Delivery {
  const { reminds, usedBytes = 0, route } = options;
  undoUnprinted(session);
  const journal = session.journal(READING);
  const { version } = journal;
  const reading = journal.read();
  const waiting = reading.position && !reading.isBriefingDue ? unread(session) : undefined;
  if (!waiting || waiting.fresh.length > MOST_UNREAD) {
    if (usedBytes > MOST_BYTES_BESIDE_BRIEFING) return NOTHING;
    return brief(session, "refresh", { usedBytes, route, isUnasked: true });
  }

  const earlier = related(session, options, waiting);
  const notes = [...dueNotes(session), ...earlier.pointers];
  const reminder = reminds ? joinLines(...dueReminders(session)) : undefined;
  const due = [waiting.correcting, waiting.fresh, waiting.silent, earlier.onErrors, earlier.docs, notes];
  if (due.every((list) => list.length === 0) && earlier.byFile.size === 0 && !reminder) {
    if (waiting.position !== reading.position) journal.commit({ position: waiting.position }, version);
    return NOTHING;
  }

  const cardOf = cardsFor(session.place);
  cardOf.all([...waiting.fresh, ...earlier.docs.slice(0, MOST_UNREAD)]);
  const given = composeNews({
    corrections: waiting.correcting.slice(0, MOST_CORRECTIONS).map((each) => correctionOf(session, each, cardOf)),
    notes,
    fresh: waiting.fresh,
    rank: (docs) => new Ranker(docs).rank(interestOf(session), { limit: docs.length }),
    onErrors: earlier.onErrors,
    related: earlier.docs,
    reminder,
    cardOf,
    usedBytes: usedBytes + RECEIPT_BYTES,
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
  const { text, sent } = ship(given.text, route, { keys: keysOf(arrived) });
  const change: ReadingChange = {
    position: arrived.length === waiting.correcting.length + waiting.fresh.length ? waiting.position : undefined,
    passed: [...waiting.silent, ...keysOf(arrived)],
    shown: [...shown],
    at: Date.now(),
    named: [...waiting.own, ...idsOf(arrived)].filter((id) => !shown.has(id)),
    covered: covered.map(([file]) => file),
    notes: given.notes.map((note) => note.key),
    sent,
  };
  if (!journal.commit(change, version)) return news(session, options);
  if (reminder) noteReminded(session);
  return { text, insights: [...arrived, ...given.related], omitted: 0, notice };
}

/** Tells the user of unread insights without giving them to the model, which still gets them at its next step. */
export function announceUnread(session: Session): string | undefined {
  const journal = session.journal(READING);
  const { version } = journal;
  const docs = journal.read().position ? noteworthy(unread(session)) : [];
  const notice = noticeOf(session, docs);
  return notice && journal.commit({ announced: keysOf(docs) }, version) ? notice : undefined;
}
