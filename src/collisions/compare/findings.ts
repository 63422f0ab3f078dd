import { rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readJson } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import type { FileOverlap } from "./merge.ts";

export interface CheckoutWork {
  readonly checkout: string;
  /** Every file that its commits and uncommitted changes touch. */
  readonly files: string[];
  /** Why some or all of it was not compared. */
  readonly problem?: string | undefined;
}

export interface Comparison {
  /** In the order of each overlap's sides. */
  readonly checkouts: [string, string];
  readonly overlaps: FileOverlap[];
  /** All that the result depends on. */
  readonly key: string;
}

/** What the checkouts change, and where they meet. Pairs that could not be compared are absent. */
export interface Findings {
  readonly work: CheckoutWork[];
  readonly comparisons: Comparison[];
  /** All that they depend on. */
  readonly key?: string;
  /** Kept because they take long to find: see `ownCommits`. */
  readonly own?: { readonly arrival: string; readonly commits: string[] } | undefined;
}

/** All that is in it can be made again from the checkouts. */
export function overlapFolder({ state }: Place): string {
  return join(state, "overlap");
}

export function findingsFile(home: string): string {
  return join(home, "findings.json");
}

/** The result of the latest survey, by whichever process. */
export function readFindings(home: string): Findings {
  const findings = readJson<Findings>(findingsFile(home));
  return Array.isArray(findings?.work) && Array.isArray(findings.comparisons)
    ? findings
    : { work: [], comparisons: [] };
}

/** Removes the shared copies of uncommitted files, and keeps what was found. */
export function forgetCopies(place: Place): void {
  const home = overlapFolder(place);
  for (const name of namesIn(home)) {
    if (/^scratch-\d+$/.test(name)) rmSync(join(home, name), { recursive: true, force: true, maxRetries: 3 });
  }
}

export function forgetFindings(place: Place): void {
  rmSync(overlapFolder(place), { recursive: true, force: true, maxRetries: 3 });
}
