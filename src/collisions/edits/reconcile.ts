import type { Snapshot } from "../../git/snapshot.ts";
import type { Profile } from "../../sessions/roster.ts";
import { journalOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import { committedBetween } from "../compare/compare-all.ts";
import { overlapFolder } from "../compare/findings.ts";
import { lastLook, TICK_MS } from "../compare/scans.ts";
import { type Edit, editOf, editsOf, noteEditsOver, recordEdits, storeEdits } from "./edits.ts";

/** When a session's shell commands ran, as far as no check has looked at the files since. */
export type CommandSpan = [from: number, to: number];

/** Squares what the sessions in a checkout are known to have edited with what git last saw there. */
export async function settleEdits(project: Project, checkout: string, members: readonly Profile[]): Promise<void> {
  const { snapshot, startedAt = 0 } = lastLook(overlapFolder(project.place), checkout) ?? {};
  if (!snapshot) return;
  for (const member of members) await dropFinished(project, member, snapshot, startedAt);
  creditCommands(project, members, snapshot, startedAt);
  for (const member of members) {
    const paths = editsOf(journalOf(project, member), checkout).map(([path]) => path);
    for (const other of members) if (other !== member) noteEditsOver(project, member, other, paths, snapshot.head);
  }
}

async function dropFinished(project: Project, member: Profile, snapshot: Snapshot, seenAt: number): Promise<void> {
  const { checkout } = member;
  const { head } = snapshot;
  const journal = journalOf(project, member);
  const uncommitted = new Map(snapshot.uncommitted);
  const updates: [string, Edit, Edit | null][] = [];
  for (const [path, edit] of editsOf(journal, checkout)) {
    if (edit.at >= seenAt || (uncommitted.has(path) && edit.head === head)) continue;
    // A file that was committed may have been changed again since, by someone else.
    const isOpen =
      uncommitted.has(path) &&
      edit.head !== null &&
      head !== null &&
      !(await committedBetween(overlapFolder(project.place), checkout, edit.head, head)).includes(path);
    updates.push([path, edit, isOpen ? { ...edit, head } : null]);
  }
  journal.refresh();
  storeEdits(
    journal,
    updates.filter(([path, old]) => editOf(journal, path) === old).map(([path, , edit]) => [path, edit]),
  );
}

/** No host says what a shell command changed. A file goes to the first session to finish a command that spans its change. */
function creditCommands(project: Project, members: readonly Profile[], snapshot: Snapshot, seenAt: number): void {
  const journals = members.map((member) => journalOf(project, member));
  const spans = members.flatMap((member) => {
    const span = journalOf(project, member).memo.commandSpan as CommandSpan | null | undefined;
    return span && span[1] <= seenAt ? [{ member, from: span[0] - TICK_MS, to: span[1] }] : [];
  });
  for (const { member, from, to } of spans.sort((a, b) => a.to - b.to)) {
    const paths = snapshot.uncommitted.flatMap(([path, changedAt]) => {
      const isInSpan = changedAt === 0 || (from <= changedAt && changedAt <= to);
      return isInSpan && !journals.some((journal) => (editOf(journal, path)?.at ?? -1) >= changedAt) ? [path] : [];
    });
    const journal = journalOf(project, member);
    journal.add({ memo: { commandSpan: null }, edited: paths.filter((path) => !journal.edited.has(path)) });
    if (paths.length > 0)
      recordEdits(project, member, paths, { at: to, checkout: member.checkout, head: snapshot.head });
  }
}
