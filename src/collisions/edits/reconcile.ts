import { changesBetween } from "../../git/changes.ts";
import type { Uncommitted } from "../../git/copies.ts";
import type { Scratch } from "../../git/scratch.ts";
import { type Snapshot, uncommittedIn } from "../../git/snapshot.ts";
import type { Edit, EditUpdate } from "../../sessions/activity.ts";
import { activityOf, editsIn, openEdits, recordEdits, updateEdits } from "../../sessions/activity.ts";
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
  if (!snapshot) return;
  const sessions = checkout.workers.map((member) => sessionOf(project, member));
  for (const session of sessions) noteContents(session, snapshot, startedAt);
  if (!isWhole) return;
  const scratch = await project.state(Scans).scratch();
  for (const session of sessions) await closeFinished(scratch, session, snapshot, startedAt);
  for (const session of sessions) reopenReturned(session, snapshot);
  const [elsewhere, uncommitted] = [project.state(EditsElsewhere), uncommittedIn(snapshot)];
  elsewhere.close(elsewhere.in(checkout.id).filter(({ path, at }) => at < startedAt && !uncommitted.has(path)));
  creditCommands(sessions, elsewhere.in(checkout.id), snapshot, startedAt);
  for (const session of sessions) {
    const paths = openEdits(session, checkout.path).flatMap(([path, { head }]) => (head === snapshot.head ? path : []));
    for (const other of sessions) if (other !== session) noteEditsOver(session, other, paths);
  }
}

/** A file's time alone would not do: commit hooks and `--autostash` take everybody's changes away and write them again. */
function noteContents(session: Session, snapshot: Snapshot, seenAt: number): void {
  const uncommitted = uncommittedIn(snapshot);
  const updates = openEdits(session, session.place.checkout).flatMap(([path, edit]): EditUpdate[] => {
    const file = uncommitted.get(path);
    const isNew = file && edit.at <= seenAt && isUntouchedSince(edit, file) && file.id !== edit.blob;
    return isNew ? [[path, edit.number, { blob: file.id }]] : [];
  });
  updateEdits(session, updates);
}

function isUntouchedSince({ at }: Edit, { changedAt }: Uncommitted): boolean {
  return changedAt !== 0 && changedAt <= at;
}

/** Work is uncommitted again when its commit is undone, as by `git reset HEAD~`, or when it comes back from a stash. */
function reopenReturned(session: Session, snapshot: Snapshot): void {
  const uncommitted = uncommittedIn(snapshot);
  const updates = editsIn(session, session.place.checkout).flatMap(([path, edit]): EditUpdate[] => {
    const file = edit.isOpen ? undefined : uncommitted.get(path);
    // A tool, such as a package manager, writes the same content for whoever runs it next.
    const isBack = file && (isUntouchedSince(edit, file) || (!edit.byCommand && edit.blob === file.id));
    return isBack ? [[path, edit.number, { head: snapshot.head, isOpen: true }]] : [];
  });
  updateEdits(session, updates);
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
    const paths = [...uncommittedIn(snapshot)].flatMap(([path, { changedAt, id }]) => {
      const isInSpan = changedAt === 0 || (from <= changedAt && changedAt <= to);
      const explains = (edit?: Edit): boolean => edit?.isOpen === true && (edit.at >= changedAt || edit.blob === id);
      const isVisitors = fromElsewhere.some((edit) => edit.path === path && edit.at >= changedAt);
      return isInSpan && !isVisitors && !known.some((edits) => explains(edits.get(path))) ? [path] : [];
    });
    session.journal(COMMANDS).add({ span: null });
    if (paths.length === 0) continue;
    recordEdits(session, paths, { at: to, checkout: session.place.checkout, head: snapshot.head, byCommand: true });
    noteContents(session, snapshot, seenAt);
    announceEdits(session, paths);
  }
}
