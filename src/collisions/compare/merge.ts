import { posix } from "node:path";
import { changesBetween, patchesBetween, renamesBetween } from "../../git/changes.ts";
import type { Change } from "../../git/diffs.ts";
import { editTree, nameOf } from "../../git/edit-tree.ts";
import { mergeConflicts, missingObjects } from "../../git/merge-tree.ts";
import type { Scratch } from "../../git/scratch.ts";
import { isUnfetched } from "../../git/unfetched.ts";
import { pathList } from "../../text/lists.ts";
import { withBreaks } from "../breaks/as-overlaps.ts";
import type { Break, Deed } from "../breaks/break.ts";
import { findBreaks } from "../breaks/find.ts";
import { describe, type Pairing } from "./describe.ts";
import type { LineRange, Span } from "./regions.ts";

/** A checkout's work: the way from one tree to another. */
export interface Work {
  /** Absent for a branch that is not checked out. */
  readonly checkout?: string | undefined;
  readonly baseline: string;
  readonly tree: string;
}

export type OverlapKind = "edit" | "add" | "delete" | "rename" | "binary" | "type" | Break["kind"];

/** One side's part in an overlap. */
export interface FileSide {
  /** The file's name in this checkout. */
  readonly path: string;
  readonly action: "edits" | "adds" | "deletes" | "renames";
  /** In this checkout's own file: the conflicting lines, or all changed ones where the merge is clean. */
  readonly lines: LineRange[];
  /** The same places in the file that the work started from, where further edits do not move them. */
  readonly origin: { readonly blob: string; readonly spans: Span[] };
  /** The text of the conflicting lines, redacted and cut short. Empty where it may not be shown. */
  readonly excerpt?: string;
  /** For the kinds `name` and `number`: which one, and what this side does with it. */
  readonly part?: Deed & { readonly name: string };
}

export interface FileOverlap {
  readonly conflict: boolean;
  /** A recorded resolution settles the conflict. */
  readonly resolved?: boolean;
  readonly kind: OverlapKind;
  readonly sides: [FileSide, FileSide];
}

export interface Merged {
  readonly overlaps: FileOverlap[];
  /** What was left out, and why. */
  readonly problem?: string | undefined;
}

/** Merges two sides' work as `git merge` would, on the baseline of `ours`, which should be the later one. */
export async function mergeWork(scratch: Scratch, ours: Work, theirs: Work): Promise<Merged> {
  const { overlaps, problem } = await mergeText(scratch, ours, theirs);
  try {
    return { overlaps: withBreaks(overlaps, await findBreaks(scratch, ours, theirs)), problem };
  } catch (error) {
    if (!isUnfetched(scratch, error)) throw error;
    return { overlaps, problem: problem ?? "this partial clone has not fetched the files in which to compare names" };
  }
}

async function mergeText(scratch: Scratch, ours: Work, theirs: Work): Promise<Merged> {
  const ourChanges = byPath(await changesBetween(scratch, ours.baseline, ours.tree));
  const theirChanges = byPath(await changesBetween(scratch, theirs.baseline, theirs.tree));
  if (ourChanges.size === 0 || theirChanges.size === 0) return { overlaps: [] };
  // The main line may have renamed a file between the two baselines.
  const drift = byPath(await renamesBetween(scratch, ours.baseline, theirs.baseline));
  for (const { from, path } of new Set(drift.values())) {
    const change = theirChanges.get(path);
    if (change && !theirChanges.has(from)) theirChanges.set(from, change);
  }
  if (!reachesInto(ourChanges, theirChanges) && !reachesInto(theirChanges, ourChanges)) return { overlaps: [] };

  const pairings = new Map<string, Pairing>();
  const meet = (ours?: Change, theirs?: Change, ...faults: string[]): void => {
    if (!ours || !theirs) return;
    const key = `${ours.path}\0${theirs.path}`;
    pairings.set(key, { ours, theirs, faults: [...(pairings.get(key)?.faults ?? []), ...faults] });
  };
  for (const [path, change] of ourChanges) meet(change, theirChanges.get(path));
  const unfetched = scratch.isPartial ? await unfetchedFiles(scratch, ours, theirs, ourChanges) : [];
  // With our version on both sides, git does not need the one that it lacks.
  const ourVersions = unfetched.map(({ path, modeAfter, after }) => ({
    name: nameOf(path),
    mode: modeAfter,
    id: after,
  }));
  const theirTree = unfetched.length > 0 ? await editTree(scratch, theirs.tree, ourVersions) : theirs.tree;
  const conflicts = await mergeConflicts(
    scratch,
    [ours.baseline, ours.tree, theirTree],
    ours.checkout ?? theirs.checkout,
  );
  for (const { fault, paths } of conflicts) {
    // Git names a renamed file by its new name alone.
    const oldNames = paths.flatMap((path) =>
      [ourChanges, theirChanges, drift].flatMap((all) => all.get(path)?.from ?? []),
    );
    const names = [...paths, ...oldNames];
    meet(involved(ourChanges, fault, names), involved(theirChanges, fault, names), fault);
  }

  const merged = [...pairings.values()].filter((pairing) => !unfetched.includes(pairing.ours));
  const paths = merged.flatMap(({ ours, theirs }) => [ours.from, ours.path, theirs.from, theirs.path]);
  const patches = new Map([
    ...(await patchesBetween(scratch, ours.baseline, ours.tree, paths)),
    ...(await patchesBetween(scratch, theirs.baseline, theirs.tree, paths)),
    ...(await patchesBetween(scratch, ours.baseline, theirs.baseline, paths)),
  ]);
  const skipped = unfetched.filter(({ path }) => theirChanges.has(path)).map(({ path }) => path);
  return {
    overlaps: merged.map((pairing) => describe(pairing, patches)),
    problem:
      skipped.length > 0 ? `both change ${pathList(skipped)}, which this partial clone has not fetched` : undefined,
  };
}

/** Whether one side changes a file, or moves out of a folder, that the other's paths run through. Most pairs do not. */
function reachesInto(ours: Map<string, Change>, theirs: Map<string, Change>): boolean {
  const moves = [...ours.values()].filter(({ status }) => status === "R");
  const touched = new Set([...ours.keys(), ...moves.flatMap(({ from }) => foldersOf(from))]);
  return [...theirs.keys()].some((path) => touched.has(path) || foldersOf(path).some((folder) => touched.has(folder)));
}

function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

/** Our changes to files of which the other tree has a version that a partial clone lacks. */
async function unfetchedFiles(
  scratch: Scratch,
  ours: Work,
  theirs: Work,
  ourChanges: Map<string, Change>,
): Promise<Change[]> {
  const shared = (await changesBetween(scratch, ours.baseline, theirs.tree)).filter(({ path }) => ourChanges.has(path));
  const blobs = shared.flatMap(({ modeAfter, after }) => (modeAfter.startsWith("100") ? after : []));
  const missing = await missingObjects(scratch, blobs);
  return shared.flatMap(({ path, after }) => (missing.has(after) ? (ourChanges.get(path) ?? []) : []));
}

function byPath(changes: readonly Change[]): Map<string, Change> {
  const under = (name: "from" | "path"): [string, Change][] => changes.map((change) => [change[name], change]);
  return new Map([...under("from"), ...under("path")]);
}

/** A side's own part in a conflict. It has none where the conflict is between its sibling and the main line. */
function involved(changes: Map<string, Change>, fault: string, paths: string[]): Change | undefined {
  const direct = paths.map((path) => changes.get(path)).find(Boolean);
  if (direct || !/dir/.test(fault)) return direct;
  const folders = paths.map((path) => `${fault === "file/directory" ? path : posix.dirname(path)}/`);
  const status = fault === "file/directory" ? /[AMR]/ : /R/;
  return [...changes].find(
    ([path, change]) => status.test(change.status) && folders.some((f) => path.startsWith(f)),
  )?.[1];
}
