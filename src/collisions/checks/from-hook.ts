import { openEdit } from "../../sessions/activity.ts";
import type { Step } from "../../sessions/feature.ts";
import { plainState } from "../../sessions/journal.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { overlapFolder } from "../compare/findings.ts";
import { leavesAlone } from "../compare/scans.ts";

/** How often a spawned hook starts a check when its step calls for none. */
const QUIET_CHECK_MS = 10_000;

const SPAWNED = plainState("spawned-checks", { at: 0 });

/** A spawned hook cannot wait for git, so it leaves the check to a process that outlives it by a moment. */
export function checkFromHook(session: Session, { edited, commands }: Step, start: (checkout: string) => void): void {
  const { project, place } = session;
  const journal = session.journal(SPAWNED);
  const isDue = commands.length > 0 || Date.now() - journal.read().at > QUIET_CHECK_MS || mayMeet(session, edited);
  if (!isDue || !place.git) return;
  journal.add({ at: Date.now() });
  if (rosterOf(project).live().length > 1) start(place.checkout);
}

/** Whether anyone else may be changing these files. Asking costs far less than starting a process. */
function mayMeet({ project, profile }: Session, paths: readonly string[]): boolean {
  if (paths.length === 0) return false;
  const others = rosterOf(project)
    .live()
    .filter(({ key }) => key !== profile.key);
  return others.some((other) =>
    other.checkout === profile.checkout
      ? paths.some((path) => openEdit(sessionOf(project, other), path))
      : !leavesAlone(overlapFolder(project.place), other.checkout, paths),
  );
}
