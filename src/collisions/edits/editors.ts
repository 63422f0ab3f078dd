import type { Note } from "../../sessions/journal.ts";
import type { Profile } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { journalOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";

/** The sessions that a checkout's change to a file is put down to: those known to have edited it, or else all there. */
export function answerableFor(project: Project, live: readonly Profile[], checkout: string, path: string): Profile[] {
  const there = live.filter((member) => member.checkout === checkout);
  const editors = there.length > 1 ? there.filter((member) => journalOf(project, member).edited.has(path)) : [];
  return editors.length > 0 ? editors : there;
}

/** A subagent at work hears it now, and its parent later. */
export function warn(session: Session, note: Note): void {
  session.journal.post(note);
  if (session.parent) session.reader.journal.post({ key: note.key, context: note.context });
}
