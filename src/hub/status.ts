import { unreadCounts } from "../delivery/unread.ts";
import type { Participant } from "../sessions/participants.ts";
import { participants } from "../sessions/participants.ts";
import { sessionOf } from "../sessions/siblings.ts";
import type { Project } from "../store/project.ts";

export interface SessionStatus extends Omit<Participant, "author" | "profile" | "paths"> {
  /** Null for a session that has left or is on another machine. */
  readonly unread: number | null;
}

export function sessionStatuses(project: Project, everyone = participants(project)): SessionStatus[] {
  const local = everyone.flatMap(({ profile }) =>
    profile && profile.state !== "left" ? sessionOf(project, profile) : [],
  );
  const counts = unreadCounts(project, local);
  return everyone.map(({ author: _author, paths: _paths, profile, ...status }) => ({
    ...status,
    unread: (profile && counts.get(profile.key)) ?? null,
  }));
}
