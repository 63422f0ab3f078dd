import type { InsightEntry } from "../format/entries.ts";
import { idsEndedBy } from "../insights/catalog.ts";
import type { Note } from "../sessions/inbox.ts";
import { notesOf } from "../sessions/inbox.ts";
import type { Session } from "../sessions/session.ts";
import { READING, type Reading } from "./reading-state.ts";
import { SeenKeys } from "./seen-keys.ts";

// What a session has been given, for those who ask, and for the ways in which it learns of insights besides the news.

/** Stands among the passed keys for an id that was replaced or retracted, maybe before its entry arrived. */
export function withdrawnToken(id: string): string {
  return `-${id}`;
}

export function readingOf(session: Session): Readonly<Reading> {
  return session.journal(READING).read();
}

/** A test for keys and tokens that are not news, good until the next briefing. */
export function passedBy(session: Session): (token: string) => boolean {
  const { passed, owed } = readingOf(session);
  const wasSeen = session.state(SeenKeys).matcher();
  return (token) => !owed.has(token) && (passed.has(token) || wasSeen(token));
}

export function dueNotes(session: Session): Note[] {
  const given = readingOf(session).notes;
  return notesOf(session).filter(({ key }) => !given.has(key));
}

export function mayBelieve({ hasReadAll, believed }: Readonly<Reading>, id: string): boolean {
  return hasReadAll || believed.has(id);
}

/** The reader has read the whole file, so it hears of every later correction. */
export function recordReadAll(session: Session): void {
  if (!readingOf(session).hasReadAll) session.journal(READING).add({ hasReadAll: true });
}

/** The reader has seen at least their titles, so it hears when they are corrected. */
export function recordNamed(session: Session, ids: readonly string[]): void {
  session.journal(READING).add({ named: ids });
}

/** The reader has looked these up, so they are no news to it. */
export function recordLookedUp(session: Session, entries: readonly InsightEntry[]): void {
  const reading = readingOf(session);
  const unseen = entries.filter(({ id }) => !reading.shown.has(id));
  // One that corrects what the reader was given stays unread, so that it is still told what no longer holds.
  const plain = unseen.filter(({ replaces }) => !replaces.some((id) => mayBelieve(reading, id)));
  if (unseen.length === 0) return;
  session.journal(READING).add({ shown: unseen.map(({ id }) => id), passed: plain.map(({ key }) => key) });
}

/** An author believes its own insight, and so is told when someone corrects it. */
export function recordOwn(session: Session, entries: readonly InsightEntry[]): void {
  const passed = entries.flatMap((entry) => [entry.key, ...idsEndedBy(entry).map(withdrawnToken)]);
  session.journal(READING).add({ passed, shown: entries.map(({ id }) => id) });
}

/** The model's context was compacted or cleared, so a briefing is due. */
export function forgetContext(session: Session, forget: "compacted" | "cleared"): void {
  session.journal(READING).add({ forget });
}
