import { pathList, stopText } from "../../briefing/collisions.ts";
import { claimOn } from "../../overlap/claims.ts";
import { forgetFindings, overlapFolder } from "../../overlap/findings.ts";
import { leavesAlone } from "../../overlap/looks.ts";
import { claimView, isHeldBy, liveClaims } from "../../project/claims.ts";
import type { Project } from "../../project/project.ts";
import { commitOf } from "../../store/head.ts";
import type { Session } from "../session.ts";
import { noteBranch } from "./branch.ts";
import { tellConflicts } from "./conflicts.ts";
import { editOf, recordEdits, tellEdits } from "./edits.ts";
import { Lookout } from "./lookout.ts";
import { journalOf } from "./peers.ts";
import type { CommandSpan } from "./settling.ts";

/** Paths are from the top of the checkout. */
export interface Step {
  readonly read: readonly string[];
  readonly edited: readonly string[];
  readonly commands: readonly string[];
}

/** How often a spawned hook starts a check when its step calls for none. */
const QUIET_CHECK_MS = 10_000;

const lookouts = new WeakMap<Project, Lookout>();
const lastSteps = new WeakMap<Session, number>();

/** Why this edit is stopped, if it is. Each claim stops a session, or a subagent, once. */
export function stopEdit(session: Session, paths: readonly string[]): string | undefined {
  const claims = liveClaims(session.project);
  const { journal } = session.reader;
  const hits = paths.flatMap((path) => {
    const claim = claimOn(claims, path);
    const isNews = claim && !isHeldBy(claim, session.author) && !journal.told.has(`claim ${claim.id}`);
    return isNews ? [{ path, claim }] : [];
  });
  if (hits.length === 0) return undefined;
  // If this cannot be stored it throws, and the edit goes through: otherwise it would be stopped for ever.
  journal.add({ told: hits.map(({ claim }) => `claim ${claim.id}`) });
  const stopped = hits.map(({ path }) => path);
  return stopText(stopped, [...new Set(hits.map(({ claim }) => claim))].map(claimView));
}

export function previousStepAt(session: Session): number {
  return lastSteps.get(session) ?? Number(session.journal.memo.stepAt ?? session.profile.joinedAt);
}

/** Called after each batch of tools and at each prompt (with no paths), before the journal and the news. */
export function noteStep(session: Session, { edited, commands }: Step): void {
  const ranCommands = commands.length > 0;
  const { project, profile, place } = session;
  const journal = journalOf(project, profile, session.journal);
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
  if (session.isLongLived) lookouts.get(project)?.ask(ranCommands || edited.length > 0 ? profile.checkout : undefined);
  else if (ranCommands || now - Number(journal.memo.checkedAt ?? 0) > QUIET_CHECK_MS || mayMeet(session, edited))
    spawnCheck(session);
  tellEdits(session);
  tellConflicts(session);
}

/** For a session without hooks, ahead of its news. Never throws. */
export function noteVisit(session: Session): void {
  try {
    lookouts.get(session.project)?.ask(session.profile.checkout);
    noteBranch(session);
    tellEdits(session);
    tellConflicts(session);
  } catch {
    // The news matters more.
  }
}

/** Whether anyone else may be changing these files. Asking costs far less than starting a process. */
function mayMeet({ project, profile }: Session, paths: readonly string[]): boolean {
  if (paths.length === 0) return false;
  const others = project.roster.live().filter(({ key }) => key !== profile.key);
  return others.some((other) =>
    other.checkout === profile.checkout
      ? paths.some((path) => editOf(journalOf(project, other), path))
      : !leavesAlone(overlapFolder(project.place), other.checkout, paths),
  );
}

/** A spawned hook cannot wait for git, so it leaves the check to a process that outlives it by a moment. */
function spawnCheck({ project, place, journal }: Session): void {
  const [, bin, command] = process.argv;
  if (!bin || command !== "hook" || !place.git) return;
  journal.add({ memo: { checkedAt: Date.now() } });
  if (project.roster.live().length < 2) return;
  const { spawn } = process.getBuiltinModule("node:child_process");
  const options = { cwd: place.checkout, detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [bin, "overlaps", "--background"], options)
    .on("error", () => {})
    .unref();
}

/** Short facts about each live session for a briefing, by its `author`. */
export function collisionDetails(project: Project): Map<string, string[]> {
  const details = new Map<string, string[]>();
  const add = (author: string, label: string, paths: string[]): void => {
    if (paths.length > 0) details.set(author, [...(details.get(author) ?? []), `${label} ${pathList(paths)}`]);
  };
  try {
    const claims = liveClaims(project);
    for (const holder of new Set(claims.map((claim) => claim.holder))) {
      add(
        holder,
        "claims",
        claims.flatMap((claim) => (claim.holder === holder ? claim.pattern : [])),
      );
    }
    const live = project.roster.live();
    for (const member of live) {
      const heard = journalOf(project, member).memo.conflicts as Record<string, [path: string][]> | undefined;
      for (const { author, name } of live) {
        add(member.author, `conflicts with ${name} in`, heard?.[author]?.map(([path]) => path) ?? []);
      }
    }
  } catch {
    // A briefing is of use without them.
  }
  return details;
}

/** Runs in a long-lived process while it has live sessions. Returns a function that stops it. */
export function startCollisionWatch(project: Project): () => Promise<void> {
  const lookout = new Lookout(project);
  lookouts.set(project, lookout);
  lookout.ask();
  return async () => {
    lookouts.delete(project);
    await lookout.stop();
    forgetIfDeserted(project);
  };
}

/** Copies of uncommitted files are kept no longer than someone needs them. */
export function forgetIfDeserted(project: Project): void {
  if (project.roster.live().length < 2) forgetFindings(project.place);
}
