import { brief } from "../delivery/briefing.ts";
import type { Delivery } from "../delivery/delivery.ts";
import { joinLines } from "../delivery/delivery.ts";
import type { Route } from "../delivery/reading-state.ts";
import { counted } from "../format/words.ts";
import type { Newcomer } from "../sessions/membership.ts";
import { join, leave, suffixRemark } from "../sessions/membership.ts";
import type { Session } from "../sessions/session.ts";
import type { Project } from "../store/project.ts";
import { askFeatures } from "./features.ts";

/** Joins, or takes a new name and task, and lets each feature know. */
export function joinSession(project: Project, newcomer: Newcomer, wanted: string, task?: string): Session {
  const session = join(project, newcomer, wanted, task);
  askFeatures(project, (feature) => feature.onJoin?.(session));
  return session;
}

export function leaveSession(session: Session): void {
  leave(session);
  askFeatures(session.project, (feature) => feature.onLeave?.(session));
}

/** The first briefing, with word of the name that the session got. */
export function welcome(
  session: Session,
  wanted: string,
  route?: Route,
  occasion: "join" | "auto-join" = "join",
): Delivery {
  // Nobody asked for the name that auto-join tried first.
  const remark =
    occasion === "auto-join" || session.name === wanted.normalize() ? undefined : suffixRemark(wanted, session.name);
  const briefing = brief(session, occasion, { remark, route });
  const count = briefing.insights.length + briefing.omitted;
  const joined = `Khala: joined as ${session.name}, ${counted(count, "insight")} so far.`;
  return { ...briefing, notice: joinLines(remark ? `${joined} ${remark}` : joined, briefing.notice) };
}
