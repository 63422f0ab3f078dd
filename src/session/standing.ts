import { basename } from "node:path";
import type { Project } from "../project/project.ts";
import { type SessionStatus, sessionStatuses } from "./status.ts";

export interface SessionStanding extends SessionStatus {
  readonly claims: readonly string[];
}

export interface Conflict {
  readonly path: string;
  readonly sessions: readonly string[];
  readonly lines: string;
}

/** What the person who runs the sessions wants at a glance. */
export interface Standing {
  readonly project: string;
  readonly sessions: readonly SessionStanding[];
  readonly conflicts: readonly Conflict[];
}

export function standing(project: Project): Standing {
  const sessions = sessionStatuses(project).map((session) => ({ ...session, claims: [] }));
  return { project: basename(project.place.root), sessions, conflicts: [] };
}
