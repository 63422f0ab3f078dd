import type { StateKind } from "../../sessions/journal.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import type { Effect } from "./takings.ts";

/** A command that the guard let through. It tells later who made a stash, and who caused a loss. */
export interface Run {
  readonly at: number;
  /** The worker that ran it. */
  readonly author: string;
  readonly name: string;
  readonly effect: Effect;
  readonly label: string;
  readonly checkoutId: string;
  readonly branch: string | undefined;
  /** The files that it was about to take, by their owner's `author`. */
  readonly taken: Readonly<Record<string, readonly string[]>>;
  /** One of all its files, by which the stash that it makes is recognized. */
  readonly sample: string | undefined;
  /** The id of the stash that it acts on. */
  readonly stash?: string | undefined;
}

const MOST_RUNS = 100;

const RUNS: StateKind<Run[], readonly Run[]> = {
  name: "git-runs",
  initial: () => [],
  apply(runs, added) {
    runs.push(...added);
    runs.splice(0, runs.length - MOST_RUNS);
  },
};

export function recordRuns(session: Session, runs: readonly Run[]): void {
  if (runs.length > 0) session.journal(RUNS).add(runs);
}

/** Those of a session and its subagents, oldest first. */
export function runsOf(session: Session): readonly Run[] {
  return session.journal(RUNS).read();
}

/** Those of all recent sessions, newest first. */
export function allRuns(project: Project): Run[] {
  const members = rosterOf(project).members();
  return members.flatMap((member) => runsOf(sessionOf(project, member))).sort((a, b) => b.at - a.at);
}
