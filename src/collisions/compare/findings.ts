import { join } from "node:path";
import type { Profile } from "../../sessions/roster.ts";
import { readJson } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import type { FileOverlap } from "./merge.ts";
import type { LineRange } from "./regions.ts";

/**
 * - `live`: the checkout of a live session, or of a subagent with a worktree of its own.
 * - `main`: a branch of the main line, local or remote.
 * - `finished`: what a session that has ended left in its checkout or on its branch, and that has not landed.
 *   Without `sessions`, a branch that a live session has switched away from.
 * - `worktree`: a checkout with changes in which nobody has joined.
 */
export type SideKind = "live" | "main" | "finished" | "worktree";

/** For a subagent, `key` is its parent's. */
export type SideSession = Pick<Profile, "key" | "author" | "name" | "task" | "joinedAt">;

/** One body of work that takes part in comparisons. Its objects are in the scratch repository. */
export interface Side {
  /** A checkout's id, which is `checkoutId` in a profile. Without a checkout, the full name of the ref. */
  readonly id: string;
  readonly kind: SideKind;
  /** As the process that checked saw it. Absent for the main line, and where only a branch is left. */
  readonly checkout?: string | undefined;
  /** Such as `db` or `origin/main`. Redact it before it is shown. */
  readonly branch: string | null;
  /** Who works there, or for finished work who did it. */
  readonly sessions: readonly SideSession[];
  readonly head: string | null;
  /** The tree that its own work starts from. Null for the main line, and without history in common with that. */
  readonly baseline: string | null;
  /** Its files as they are, committed or not. Null if they could not be read. */
  readonly tree: string | null;
  /** Every file that its own work touches. */
  readonly files: readonly string[];
  /** The files that differ from `head`, so that a merge of its branch would not bring them. */
  readonly uncommitted?: readonly string[] | undefined;
  /** Secret or huge files. `tree` has only a stand-in for each: see `Uncommitted`. */
  readonly uncopied: readonly string[];
  /** By file, the lines that a live side changes, in the file that it started from. */
  readonly regions?: readonly (readonly [path: string, lines: LineRange[]])[] | undefined;
  /** Why some or all of it was not compared. */
  readonly problem?: string | undefined;
  /** The `problem` is only that a scan is yet to come. */
  readonly isPending?: boolean | undefined;
}

/** A commit of the main line that a side's work clashes with. */
export interface Landing {
  readonly commit: string;
  readonly subject: string;
  /** As git has it. */
  readonly author: string;
  /** Whose work it was, if that is known. */
  readonly session?: SideSession | undefined;
  /** The files in which it clashes, by the main line's names. */
  readonly paths: readonly string[];
}

/** Two sides, merged on the first one's baseline. */
export interface Comparison {
  /** Their ids, in the order of each overlap's sides. The main line comes second. */
  readonly sides: [string, string];
  /** Where each side's work starts as against the other: what the two share is neither's. Null if they share nothing. */
  readonly baselines: [string, string] | null;
  readonly overlaps: FileOverlap[];
  /** With the main line: the commits behind the first few conflicts. */
  readonly landings?: readonly Landing[] | undefined;
  /** What was not compared, and why. */
  readonly problem?: string | undefined;
  /** Set by `markResolved`: what its marks depend on, and the latest resolution's id and maker. */
  readonly resolutions?: {
    readonly key: string;
    readonly latest?: string | undefined;
    readonly by?: string | undefined;
  };
  /** All that the result depends on. */
  readonly key: string;
}

/** All the work there is, and where it meets. A side without a `tree` is in no comparison. */
export interface Findings {
  readonly sides: Side[];
  readonly comparisons: Comparison[];
}

export const NOT_SCANNED = "it has not been scanned yet";

/** All that is in it can be made again from the checkouts. */
export function overlapFolder({ state }: Place): string {
  return join(state, "overlap");
}

export function findingsFile(home: string): string {
  return join(home, "findings.json");
}

/** The result of the latest check, by whichever process. */
export function readFindings(home: string): Findings {
  const findings = readJson<Findings>(findingsFile(home));
  return Array.isArray(findings?.sides) && Array.isArray(findings.comparisons)
    ? findings
    : { sides: [], comparisons: [] };
}

/** A branch whose session is still live, and has switched to another. */
export function isLeftBranch({ kind, sessions }: Side): boolean {
  return kind === "finished" && sessions.length === 0;
}

/** Whether the check that found this side knew of the worker. Findings from before it joined may be of any age. */
export function worksIn(side: Side, { author, joinedAt, checkoutId }: Profile): boolean {
  return side.id === checkoutId && side.sessions.some((each) => each.author === author && each.joinedAt === joinedAt);
}
