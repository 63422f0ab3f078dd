import type { Project } from "../../project/project.ts";
import type { Note } from "../../store/journal.ts";
import type { Profile } from "../../store/roster.ts";
import type { Session } from "../session.ts";
import { journalOf } from "../siblings.ts";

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
