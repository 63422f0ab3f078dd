import { changesBetween } from "../../git/changes.ts";
import type { Scratch } from "../../git/scratch.ts";
import { type Snapshot, uncommittedIn } from "../../git/snapshot.ts";
import type { Edit, EditUpdate } from "../../sessions/activity.ts";
import { activityOf, openEdits, recordEdits, updateEdits } from "../../sessions/activity.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import { type Scanned, Scans } from "../compare/scans.ts";
import { COMMANDS, TICK_MS } from "./command-times.ts";
import { announceEdits, noteEditsOver } from "./edits.ts";
import { type EditElsewhere, EditsElsewhere } from "./elsewhere.ts";

/** Squares what the sessions in a checkout are known to have edited with what git saw there. */
export async function reconcileEdits(project: Project, scanned: Scanned): Promise<void> {
  const { checkout, after: snapshot, startedAt, isWhole } = scanned;
  if (!snapshot || !isWhole) return;
  const scratch = await project.state(Scans).scratch();
  const sessions = checkout.workers.map((member) => sessionOf(project, member));
  for (const session of sessions) await closeFinished(scratch, session, snapshot, startedAt);
  const [elsewhere, uncommitted] = [project.state(EditsElsewhere), uncommittedIn(snapshot)];
  elsewhere.close(elsewhere.in(checkout.id).filter(({ path, at }) => at < startedAt && !uncommitted.has(path)));
  creditCommands(sessions, elsewhere.in(checkout.id), snapshot, startedAt);
  for (const session of sessions) {
    const paths = openEdits(session, checkout.path).flatMap(([path, { head }]) => (head === snapshot.head ? path : []));
    for (const other of sessions) if (other !== session) noteEditsOver(session, other, paths);
  }
}

async function closeFinished(scratch: Scratch, session: Session, snapshot: Snapshot, seenAt: number): Promise<void> {
  const { checkout } = session.place;
  const { head } = snapshot;
  const uncommitted = uncommittedIn(snapshot);
  const updates: EditUpdate[] = [];
  for (const [path, edit] of openEdits(session, checkout)) {
    if (edit.at >= seenAt || (uncommitted.has(path) && edit.head === head)) continue;
    // A file that was committed may have been changed again since, by someone else.
    const isOpen =
      uncommitted.has(path) &&
      edit.head !== null &&
      head !== null &&
      !(await changesBetween(scratch, edit.head, head)).some((change) => [change.from, change.path].includes(path));
    updates.push([path, edit.number, { head, isOpen }]);
  }
  updateEdits(session, updates);
}

/** No host says what a shell command changed. A file goes to the first session to finish a command that spans its change. */
function creditCommands(
  sessions: readonly Session[],
  fromElsewhere: readonly EditElsewhere[],
  snapshot: Snapshot,
  seenAt: number,
): void {
  const spans = sessions.flatMap((session) => {
    const { span } = session.journal(COMMANDS).read();
    return span && span[1] <= seenAt ? [{ session, from: span[0] - TICK_MS, to: span[1] }] : [];
  });
  for (const { session, from, to } of spans.sort((a, b) => a.to - b.to)) {
    const known = sessions.map((each) => activityOf(each).edits);
    const paths = [...uncommittedIn(snapshot)].flatMap(([path, { changedAt }]) => {
      const isInSpan = changedAt === 0 || (from <= changedAt && changedAt <= to);
      const explains = (edit?: Edit): boolean => edit?.isOpen === true && edit.at >= changedAt;
      const isVisitors = fromElsewhere.some((edit) => edit.path === path && edit.at >= changedAt);
      return isInSpan && !isVisitors && !known.some((edits) => explains(edits.get(path))) ? [path] : [];
    });
    session.journal(COMMANDS).add({ span: null });
    if (paths.length === 0) continue;
    recordEdits(session, paths, { at: to, checkout: session.place.checkout, head: snapshot.head, byCommand: true });
    announceEdits(session, paths);
  }
}
