import { recordOwn } from "../delivery/reader.ts";
import { justEdited, noteShared } from "../delivery/reminders.ts";
import { KhalaError } from "../errors.ts";
import type { InsightEntry, StreamEntry } from "../format/entries.ts";
import { LIMITS, lengthOf } from "../format/limits.ts";
import { WORKING_ON } from "../format/words.ts";
import { type Withdrawal, writeRetraction, writeRetractions } from "../insights/retract.ts";
import { type Draft, writeInsight } from "../insights/write.ts";
import { rename } from "../sessions/membership.ts";
import { Session } from "../sessions/session.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Author, Written } from "../store/messages.ts";
import { writeMessage } from "../store/messages.ts";
import type { Project } from "../store/project.ts";
import { nameFromTask } from "./task-name.ts";

/** A session that has joined, or anyone else under a name. */
export type Speaker = Session | { readonly project: Project; readonly author: Author };

/** A line that starts with "Working on: " also sets a session's task. */
export function log(speaker: Speaker, message: string): Written<StreamEntry> {
  const isTask = message.startsWith(WORKING_ON) && message.trim().length > WORKING_ON.length;
  // First, so that the line already bears the name by which siblings will know the session.
  if (isTask && lengthOf(message) <= LIMITS.message) nameAfterTask(speaker, message.slice(WORKING_ON.length));
  const written = writeMessage(speaker.project, speaker.author, message, isTask ? { kind: "task" } : {});
  afterWriting(speaker, (session) => {
    if (isTask && !session.parent) session.update({ task: written.entry.message.slice(WORKING_ON.length) });
    if (!isTask) noteShared(session);
  });
  return written;
}

export function stateTask(session: Session, task: string): Written<StreamEntry> {
  const [length, limit] = [lengthOf(task), LIMITS.message - WORKING_ON.length];
  if (length <= limit) return log(session, WORKING_ON + task);
  throw new KhalaError("too-long", `The task is ${length} characters long and the limit is ${limit}. Shorten it.`);
}

export function share(speaker: Speaker, draft: Draft): Written<InsightEntry> {
  const edited = speaker instanceof Session ? justEdited(speaker) : [];
  return noteOwn(speaker, writeInsight(speaker.project, speaker.author, draft, edited));
}

export function retract(speaker: Speaker, id: string, reason: string): Written<InsightEntry> {
  return noteOwn(speaker, writeRetraction(speaker.project, speaker.author, id, reason));
}

export function retractAll(speaker: Speaker, withdrawals: readonly Withdrawal[]): Written<InsightEntry>[] {
  const retractions = writeRetractions(speaker.project, speaker.author, withdrawals);
  noteAllOwn(speaker, retractions);
  return retractions;
}

function nameAfterTask(speaker: Speaker, task: string): void {
  if (!(speaker instanceof Session) || speaker.parent || !speaker.profile.isNameProvisional) return;
  const name = nameFromTask(task);
  if (name) tryOrLog(speaker.place, "name a session after its task", () => rename(speaker, name));
}

function noteOwn(speaker: Speaker, written: Written<InsightEntry>): Written<InsightEntry> {
  noteAllOwn(speaker, [written]);
  return written;
}

function noteAllOwn(speaker: Speaker, written: readonly Written<InsightEntry>[]): void {
  const entries = written.map(({ entry }) => entry);
  afterWriting(speaker, (session) => {
    recordOwn(session, entries);
    noteShared(session);
  });
}

/** The entry is stored. An error now would make the writer think that it is not. */
function afterWriting(speaker: Speaker, note: (session: Session) => void): void {
  if (speaker instanceof Session) tryOrLog(speaker.place, "record what a session wrote", () => note(speaker));
}
