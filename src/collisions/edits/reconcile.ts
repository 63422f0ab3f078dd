import type { Snapshot } from "../../git/snapshot.ts";
import type { Edit, EditUpdate } from "../../sessions/activity.ts";
import { activityOf, openEdits, recordEdits, updateEdits } from "../../sessions/activity.ts";
import type { Profile } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import { committedBetween } from "../compare/compare-all.ts";
import { overlapFolder } from "../compare/findings.ts";
import { lastLook, TICK_MS } from "../compare/scans.ts";
import { COMMANDS } from "./command-times.ts";
import { announceEdits, noteEditsOver } from "./edits.ts";

/** Squares what the sessions in a checkout are known to have edited with what git last saw there. */
export async function reconcileEdits(project: Project, checkout: string, members: readonly Profile[]): Promise<void> {
  const { snapshot, startedAt = 0 } = lastLook(overlapFolder(project.place), checkout) ?? {};
  if (!snapshot) return;
  const sessions = members.map((member) => sessionOf(project, member));
  for (const session of sessions) await closeFinished(session, snapshot, startedAt);
  creditCommands(sessions, snapshot, startedAt);
  for (const session of sessions) {
    const paths = openEdits(session, checkout).flatMap(([path, { head }]) => (head === snapshot.head ? path : []));
    for (const other of sessions) if (other !== session) noteEditsOver(session, other, paths);
  }
}

async function closeFinished(session: Session, snapshot: Snapshot, seenAt: number): Promise<void> {
  const { checkout } = session.place;
  const { head } = snapshot;
  const uncommitted = new Map(snapshot.uncommitted);
  const updates: EditUpdate[] = [];
  for (const [path, edit] of openEdits(session, checkout)) {
    if (edit.at >= seenAt || (uncommitted.has(path) && edit.head === head)) continue;
    // A file that was committed may have been changed again since, by someone else.
    const isOpen =
      uncommitted.has(path) &&
      edit.head !== null &&
      head !== null &&
      !(await committedBetween(overlapFolder(session.place), checkout, edit.head, head)).includes(path);
    updates.push([path, edit.number, { head, isOpen }]);
  }
  updateEdits(session, updates);
}

/** No host says what a shell command changed. A file goes to the first session to finish a command that spans its change. */
function creditCommands(sessions: readonly Session[], snapshot: Snapshot, seenAt: number): void {
  const spans = sessions.flatMap((session) => {
    const { span } = session.journal(COMMANDS).read();
    return span && span[1] <= seenAt ? [{ session, from: span[0] - TICK_MS, to: span[1] }] : [];
  });
  for (const { session, from, to } of spans.sort((a, b) => a.to - b.to)) {
    const known = sessions.map((each) => activityOf(each).edits);
    const paths = snapshot.uncommitted.flatMap(([path, changedAt]) => {
      const isInSpan = changedAt === 0 || (from <= changedAt && changedAt <= to);
      const explains = (edit?: Edit): boolean => edit?.isOpen === true && edit.at >= changedAt;
      return isInSpan && !known.some((edits) => explains(edits.get(path))) ? [path] : [];
    });
    session.journal(COMMANDS).add({ span: null });
    if (paths.length === 0) continue;
    recordEdits(session, paths, { at: to, checkout: session.place.checkout, head: snapshot.head, byCommand: true });
    announceEdits(session, paths);
  }
}
