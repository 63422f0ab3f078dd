import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import type { Session } from "./session.ts";

/** A shell line that is about to run. */
export interface PendingCommand {
  readonly line: string;
  readonly cwd: string;
  /** The tool call's id, from a host that may ask about one call several times. */
  readonly call?: string | undefined;
}

/** A shell command that has ended. */
export interface CommandRun {
  readonly line: string;
  /** False also where the host does not tell. */
  readonly failed: boolean;
  /** Both ends of what it printed. It may hold anything, so it is never stored. */
  readonly output?: string;
}

/** Files in a checkout of the project other than the session's own. Paths are from the top of that one. */
export interface FilesElsewhere {
  readonly place: Place;
  readonly paths: readonly string[];
}

/** What a session did between two hooks: a batch of tools, or nothing before a prompt. Paths are from the checkout's top. */
export interface Step {
  readonly read: readonly string[];
  readonly edited: readonly string[];
  readonly editedElsewhere: readonly FilesElsewhere[];
  readonly commands: readonly CommandRun[];
  /** The folder that its shell is in now. */
  readonly cwd: string;
  /** When the step before it ended, and when this one did. */
  readonly from: number;
  readonly to: number;
  /** Set in a spawned hook, which cannot wait for git: has another process compare the checkouts. */
  readonly startCheck?: ((checkout: string) => void) | undefined;
}

export type Stop = () => void | Promise<void>;

/**
 * How a feature takes part in a session's events. `hub/features.ts` lists them. A feature speaks by `postNote`, and
 * what it throws goes to the error log without stopping the others.
 */
export interface Feature {
  /** Completes "Khala could not …" in the error log. */
  readonly job: string;
  /** Work between hooks, in a long-lived process with a live session. It must not keep the process alive. */
  start?(project: Project): Stop;
  onJoin?(session: Session): void;
  /** Why the edit is stopped, if it is. */
  beforeEdit?(session: Session, paths: readonly string[]): string | undefined;
  /** Why the command is stopped, if it is. */
  beforeCommand?(session: Session, command: PendingCommand): string | undefined;
  /** The step is already in the session's activity. */
  onStep?(session: Session, step: Step): void;
  /** A session without hooks has called, and may have done anything since it last did. */
  onVisit?(session: Session): void;
  /** The moment to post notes for the news or briefing that is about to be made. */
  beforeNews?(session: Session): void;
  /** A notice for the user. The model gets nothing, since that would force another turn. */
  onTurnEnd?(session: Session): string | undefined;
  onLeave?(session: Session): void;
}
