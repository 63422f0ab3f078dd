import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import type { Journal } from "./journal.ts";
import type { Profile } from "./roster.ts";
import { Session } from "./session.ts";

const sessions = new WeakMap<Project, Map<string, Session>>();

function knownIn(project: Project): Map<string, Session> {
  const known = sessions.get(project) ?? new Map<string, Session>();
  sessions.set(project, known);
  return known;
}

/** Any session of this machine, kept so that its journal is replayed only once. Call `reload` for its latest state. */
export function sessionOf(project: Project, profile: Profile): Session {
  const known = knownIn(project);
  const session = known.get(profile.key) ?? new Session(project, profile, placeOf(project, profile));
  known.set(profile.key, session);
  if (session.profile.name !== profile.name) session.reload();
  return session;
}

/** Has `sessionOf` answer with a session that is open anyway. */
export function keepOpen(session: Session): void {
  knownIn(session.project).set(session.key, session.parent ?? session);
}

/** Up to date. */
export function journalOf(project: Project, profile: Profile): Journal {
  return sessionOf(project, profile).journal.refresh();
}

/** The checkout that a session was last seen in. */
export function placeOf({ place }: Project, { checkout, gitFolder }: Profile): Place {
  return {
    ...place,
    checkout,
    git: gitFolder && place.git ? { folder: gitFolder, common: place.git.common } : undefined,
  };
}
