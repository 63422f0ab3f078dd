import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { type Profile, placeIn, rosterOf } from "./roster.ts";
import { Session } from "./session.ts";

/** Any session or worker of this machine, in the checkout where it was last seen. */
export function sessionOf(project: Project, profile: Profile): Session {
  const parent = profile.subagent && rosterOf(project).profile(profile.subagent.parentKey);
  if (!profile.subagent || !parent) return new Session(project, profile, placeOf(project, profile));
  const subagent = sessionOf(project, parent).subagent(profile.subagent.id);
  subagent.place = placeOf(project, profile);
  subagent.ownProfile = profile;
  return subagent;
}

export function placeOf({ place }: Project, profile: Profile): Place {
  return placeIn(place, profile);
}
