import type { Route } from "../../delivery/reading-state.ts";
import { notJoined, type Session } from "../../sessions/session.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import type { Reply } from "../events.ts";

/** What the Khala command can do in the session that typed it. */
export interface CommandTarget {
  readonly project: Project;
  readonly place: Place;
  readonly session: Session | undefined;
  readonly route: Route;
  defaultName(): string;
  join(name: string, task: string): Session;
}

export function joinedSession({ session }: CommandTarget): Session {
  if (session) return session;
  throw notJoined("This session", "Give Khala's command a name first.");
}

/** The reply to a command that needs nothing more of the model. */
export function done(words: string): Reply {
  return {
    context: `Khala: ${words} Tell the user in one line, and do not use Khala's tools.`,
    notice: `Khala: ${words}`,
  };
}
