import { activityOf } from "../../sessions/activity.ts";
import type { Profile } from "../../sessions/roster.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";

/** The sessions that a checkout's change to a file is put down to: those known to have edited it, or else all there. */
export function answerableFor(project: Project, live: readonly Profile[], checkoutId: string, path: string): Profile[] {
  const there = live.filter((member) => member.checkoutId === checkoutId);
  const editors =
    there.length > 1 ? there.filter((member) => activityOf(sessionOf(project, member)).edits.has(path)) : [];
  return editors.length > 0 ? editors : there;
}
