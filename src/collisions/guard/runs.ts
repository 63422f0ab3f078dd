import type { StateKind } from "../../sessions/journal.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import type { Effect } from "./dry-run.ts";

/** A command that the guard let through. It tells later who made a stash, and who caused a loss. */
export interface Run {
  readonly at: number;
  /** When its step ended. */
  readonly endedAt?: number;
  /** The worker that ran it, and which of its subagents. */
  readonly author: string;
  readonly agent: string | undefined;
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

const RUNS: StateKind<Run[], { added?: readonly Run[]; ended?: { at: number; agent: string | undefined } }> = {
  name: "git-runs",
  initial: () => [],
  apply(runs, { added = [], ended }) {
    for (const [index, run] of runs.entries()) {
      if (ended && isOpen(run, ended.agent)) runs[index] = { ...run, endedAt: ended.at };
    }
    runs.push(...added);
    runs.splice(0, runs.length - MOST_RUNS);
  },
};

function isOpen(run: Run, agent: string | undefined): boolean {
  return run.endedAt === undefined && run.agent === agent;
}

export function recordRuns(session: Session, added: readonly Run[]): void {
  if (added.length > 0) session.journal(RUNS).add({ added });
}

/** Records that a step of this session or subagent has ended, and returns its runs. */
export function endRuns(session: Session, at: number): Run[] {
  const { agent } = session.author;
  const journal = session.journal(RUNS);
  const open = journal.read().filter((run) => isOpen(run, agent));
  if (open.length > 0) journal.add({ ended: { at, agent } });
  return open;
}

/** Those of all recent sessions, newest first. */
export function allRuns(project: Project): Run[] {
  const members = rosterOf(project).members();
  return members.flatMap((member) => sessionOf(project, member).journal(RUNS).read()).sort((a, b) => b.at - a.at);
}
