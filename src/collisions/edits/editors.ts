import { activityOf } from "../../sessions/activity.ts";
import type { Profile } from "../../sessions/roster.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import { EditsElsewhere } from "./elsewhere.ts";

/**
 * The workers that a checkout's change to a file is put down to: those known to have edited it, from there or from
 * another checkout, or else all who work there.
 */
export function answerableFor(project: Project, live: readonly Profile[], checkoutId: string, path: string): Profile[] {
  const there = live.filter((member) => member.checkoutId === checkoutId);
  const edits = project.state(EditsElsewhere).in(checkoutId);
  const visitors = live.filter(
    (member) => !there.includes(member) && edits.some((edit) => edit.path === path && edit.author === member.author),
  );
  if (there.length < 2 && visitors.length === 0) return there;
  const editors = [...there.filter((member) => activityOf(sessionOf(project, member)).edits.has(path)), ...visitors];
  return editors.length > 0 ? editors : there;
}
