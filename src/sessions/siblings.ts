import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import type { Profile } from "./roster.ts";
import { Session } from "./session.ts";

/** Any session of this machine, in the checkout where it was last seen. */
export function sessionOf(project: Project, profile: Profile): Session {
  return new Session(project, profile, placeOf(project, profile));
}

export function placeOf({ place }: Project, { checkout, gitFolder }: Profile): Place {
  return {
    ...place,
    checkout,
    git: gitFolder && place.git ? { folder: gitFolder, common: place.git.common } : undefined,
  };
}
