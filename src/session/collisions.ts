import type { Project } from "../project/project.ts";
import type { Session } from "./session.ts";

/** Why this edit is stopped, if it is. */
export function stopEdit(_session: Session, _paths: readonly string[]): string | undefined {
  return undefined;
}

/** Called after each batch of tools and at each prompt (with no paths), before the journal and the news. */
export function noteStep(_session: Session, _step: { read: string[]; edited: string[]; ranCommands: boolean }): void {}

/** Short facts about each live session for a briefing, by its `author`. */
export function collisionDetails(_project: Project): Map<string, string[]> {
  return new Map();
}

/** Runs in a long-lived process while it has live sessions. Returns a function that stops it. */
export function startCollisionWatch(_project: Project, _sessions: () => Session[]): () => void {
  return () => {};
}
