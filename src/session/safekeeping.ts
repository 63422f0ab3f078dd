import type { Project } from "../project/project.ts";
import type { Session } from "./session.ts";

/** Called before every delivery of news. */
export function guardStore(_session: Session): void {}

/** Runs in a long-lived process while it has live sessions. Returns a function that stops it. */
export function startSafekeeping(_project: Project, _sessions: () => Session[]): () => void {
  return () => {};
}
