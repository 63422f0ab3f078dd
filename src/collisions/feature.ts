import { quietly } from "../errors.ts";
import { commitOf } from "../git/head.ts";
import { rosterOf } from "../sessions/roster.ts";
import type { Session } from "../sessions/session.ts";
import { journalOf, keepOpen } from "../sessions/siblings.ts";
import { askForCheck } from "./checks/background.ts";
import { overlapFolder } from "./compare/findings.ts";
import { leavesAlone } from "./compare/scans.ts";
import { noteBranch } from "./edits/branch.ts";
import { editOf, recordEdits, tellEdits } from "./edits/edits.ts";
import type { CommandSpan } from "./edits/reconcile.ts";
import { tellConflicts } from "./warnings/conflicts.ts";

/** Paths are from the top of the checkout. */
export interface Step {
  readonly edited: readonly string[];
  readonly commands: readonly string[];
}

/** How often a spawned hook starts a check when its step calls for none. */
const QUIET_CHECK_MS = 10_000;

const lastSteps = new WeakMap<Session, number>();

export function previousStepAt(session: Session): number {
  return lastSteps.get(session) ?? Number(session.journal.memo.stepAt ?? session.profile.joinedAt);
}

/** Called after each batch of tools and at each prompt (with no paths), before the journal and the news. */
export function noteStep(session: Session, { edited, commands }: Step): void {
  const ranCommands = commands.length > 0;
  const { project, profile, place, journal } = session;
  keepOpen(session);
  const now = Date.now();
  const previous = previousStepAt(session);
  lastSteps.set(session, now);
  if (!session.isLongLived) journal.add({ memo: { stepAt: now } });
  if (ranCommands) {
    const open = journal.memo.commandSpan as CommandSpan | null | undefined;
    journal.add({ memo: { commandSpan: [open?.[0] ?? previous, now] satisfies CommandSpan } });
  }
  noteBranch(session, commands);
  if (edited.length > 0)
    recordEdits(project, profile, edited, { at: now, checkout: place.checkout, head: commitOf(place) });
  if (session.isLongLived) askForCheck(project, ranCommands || edited.length > 0 ? profile.checkout : undefined);
  else if (ranCommands || now - Number(journal.memo.checkedAt ?? 0) > QUIET_CHECK_MS || mayMeet(session, edited))
    spawnCheck(session);
  tellEdits(session);
  tellConflicts(session);
}

/** For a session without hooks, ahead of its news. Never throws. */
export function noteVisit(session: Session): void {
  quietly(() => {
    askForCheck(session.project, session.profile.checkout);
    noteBranch(session);
    tellEdits(session);
    tellConflicts(session);
  });
}

/** Whether anyone else may be changing these files. Asking costs far less than starting a process. */
function mayMeet({ project, profile }: Session, paths: readonly string[]): boolean {
  if (paths.length === 0) return false;
  const others = rosterOf(project)
    .live()
    .filter(({ key }) => key !== profile.key);
  return others.some((other) =>
    other.checkout === profile.checkout
      ? paths.some((path) => editOf(journalOf(project, other), path))
      : !leavesAlone(overlapFolder(project.place), other.checkout, paths),
  );
}

/** A spawned hook cannot wait for git, so it leaves the check to a process that outlives it by a moment. */
function spawnCheck({ project, place, journal, startCheck }: Session): void {
  if (!startCheck || !place.git) return;
  journal.add({ memo: { checkedAt: Date.now() } });
  if (rosterOf(project).live().length > 1) startCheck(place.checkout);
}
