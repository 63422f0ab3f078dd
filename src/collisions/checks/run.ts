import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { scratchFolder } from "../../git/scratch.ts";
import { openEdits } from "../../sessions/activity.ts";
import type { Profile } from "../../sessions/roster.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { workers } from "../../sessions/workers.ts";
import type { Project } from "../../store/project.ts";
import { survey } from "../compare/compare-all.ts";
import { type Findings, overlapFolder } from "../compare/findings.ts";
import { lastLook } from "../compare/scans.ts";
import { arrivalOf } from "../edits/branch.ts";
import { reconcileEdits } from "../edits/reconcile.ts";

/** Looking again at checkouts where no session reported a change takes at most this share of one core. */
const DUTY = 0.08;
const LEAST_REST_MS = 300;
const MOST_REST_MS = 30_000;

export function checkoutsOf(members: readonly Profile[]): string[] {
  return [...new Set(members.filter(({ gitFolder }) => gitFolder).map(({ checkout }) => checkout))];
}

/** Has git compare the checkouts, after a fresh look at the `stale` ones. */
export async function check(project: Project, checkouts: readonly string[], stale = checkouts): Promise<Findings> {
  const home = overlapFolder(project.place);
  const live = workers(project);
  const findings = await survey(home, checkouts, stale, arrivalInMain(project), live);
  for (const checkout of stale) {
    const there = live.filter((member) => member.checkout === checkout);
    await reconcileEdits(project, checkout, there);
  }
  return findings;
}

/** The same in a folder that goes at once. No session needs the copies, and removing shared ones would trip a rival. */
export async function checkApart(project: Project, checkouts: readonly string[]): Promise<Findings> {
  const home = overlapFolder(project.place);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(`${scratchFolder(home)}-`);
  try {
    return await survey(folder, checkouts, checkouts, arrivalInMain(project), workers(project));
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function arrivalInMain(project: Project): string | undefined {
  const first = rosterOf(project)
    .live()
    .find(({ checkout }) => checkout === project.place.root);
  return first && arrivalOf(sessionOf(project, first));
}

/**
 * One round of background work: the checkouts in `changed`, or else the most overdue of those not seen since `askedAt`.
 * Returns when the next round is due, if there is one. All processes share the looks, so none repeats another's.
 */
export async function checkRound(
  project: Project,
  changed: readonly string[],
  askedAt: number,
): Promise<number | undefined> {
  const live = workers(project);
  const checkouts = checkoutsOf(live);
  if (live.length < 2 || checkouts.length === 0) return undefined;
  const joinedAt = Math.max(...live.map((member) => member.joinedAt));
  // A spawned hook starts no check for an edit that can meet nothing yet, so the next check must take it in.
  const hasEditSince = (checkout: string, time: number): boolean =>
    live.some(
      (member) =>
        member.checkout === checkout && openEdits(sessionOf(project, member), checkout).some(([, { at }]) => at > time),
    );
  const waiting = (): { checkout: string; dueAt: number }[] =>
    checkouts
      .flatMap((checkout) => {
        const { startedAt = 0, cost = 0 } = lastLook(overlapFolder(project.place), checkout) ?? {};
        const rest = Math.min(MOST_REST_MS, Math.max(LEAST_REST_MS, (cost * checkouts.length) / DUTY));
        const isUrgent = startedAt < joinedAt || hasEditSince(checkout, startedAt);
        return startedAt < askedAt ? [{ checkout, dueAt: isUrgent ? 0 : startedAt + rest }] : [];
      })
      .sort((a, b) => a.dueAt - b.dueAt);
  const due = waiting().filter(
    ({ dueAt }, index) => dueAt === 0 || (changed.length + index === 0 && dueAt <= Date.now()),
  );
  const stale = checkouts.filter((path) => changed.includes(path) || due.some(({ checkout }) => checkout === path));
  if (stale.length > 0) await check(project, checkouts, stale);
  return waiting()[0]?.dueAt;
}
