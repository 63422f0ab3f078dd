import type { Deed } from "./breaks/break.ts";
import type { SideKind } from "./compare/findings.ts";
import type { OverlapKind } from "./compare/merge.ts";
import type { LineRange } from "./compare/regions.ts";

// What `khala overlaps --json` and the library give. docs/collisions.md describes it.

/** What one of an overlap's `sessions` is. */
export interface OverlapSide {
  readonly kind: SideKind;
  /** For finished work and for what has landed: whose it was, if that is known. */
  readonly session?: string | undefined;
  readonly task?: string | undefined;
  /** For the main line: the commit that clashes. */
  readonly commit?: string | undefined;
}

/** A file that two sides change. */
export interface Overlap {
  readonly path: string;
  /** Work without a live session goes by its branch, in brackets. */
  readonly sessions: readonly string[];
  /** Whether git would stop at it when merging the two, or the result would break. Null with a session on another machine. */
  readonly conflict: boolean | null;
  /** A recorded resolution settles the conflict, and `khala merge` applies it. */
  readonly resolved: boolean;
  /** The session that is to resolve an open conflict. */
  readonly resolver: string | null;
  /** Both sides are live work, as opposed to the main line, finished work or a worktree without a session. */
  readonly live: boolean;
  /** `checkout`: the sessions share one working tree, so there is nothing to merge. */
  readonly kind: OverlapKind | "checkout" | "machine";
  /** By session, in its own file: the conflicting lines, or all that it changed where the merge is clean. */
  readonly lines: Readonly<Record<string, readonly LineRange[]>>;
  /** By session, its name for the file. They differ after a rename. */
  readonly paths: Readonly<Record<string, string>>;
  /** By session, what it is. */
  readonly sides: Readonly<Record<string, OverlapSide>>;
  /** For the kinds `name` and `number`: the name, the number, or the path of a file that is moved or deleted. */
  readonly name?: string;
  /** With `name`: by session, what it does with that. */
  readonly parts?: Readonly<Record<string, Deed>>;
}

export interface OverlapReport {
  /** Conflicts first. */
  readonly overlaps: Overlap[];
  /** All that each live session changes, whether or not another does. */
  readonly changes: { readonly session: string; readonly paths: readonly string[] }[];
  /** Checkouts that were not compared, or only in part. With `against`, that holds for one pair only. */
  readonly skipped: { readonly checkout: string; readonly against?: string; readonly reason: string }[];
}
