import { join, posix } from "node:path";
import { changesBetween } from "../../git/baseline.ts";
import { type Change, hunksOf, PATCH, type Patches, parsePatches } from "../../git/diffs.ts";
import type { Scratch } from "../../git/scratch.ts";
import { withBreaks } from "../breaks/as-overlaps.ts";
import type { Break, Deed } from "../breaks/break.ts";
import { findBreaks } from "../breaks/find.ts";
import { clashingHunks, type LineRange, lineRanges, oldSpan, type Span } from "./regions.ts";

/** A checkout's work: the way from one tree to another. */
export interface Work {
  readonly checkout: string;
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

interface Pairing {
  readonly ours: Change;
  readonly theirs: Change;
  /** Git's names for the conflicts, such as "contents" and "modify/delete". */
  readonly faults: string[];
}

const ACTIONS: Record<string, FileSide["action"]> = { A: "adds", D: "deletes", R: "renames" };

/** Merges two checkouts' work as `git merge` would, on the baseline of `ours`, which should be the later one. */
export async function mergeWork(scratch: Scratch, ours: Work, theirs: Work): Promise<FileOverlap[]> {
  return withBreaks(await mergeText(scratch, ours, theirs), await findBreaks(scratch, ours, theirs));
}

async function mergeText(scratch: Scratch, ours: Work, theirs: Work): Promise<FileOverlap[]> {
  const ourChanges = byPath(await changesBetween(scratch, ours.baseline, ours.tree));
  const theirChanges = byPath(await changesBetween(scratch, theirs.baseline, theirs.tree));
  if (ourChanges.size === 0 || theirChanges.size === 0) return [];
  const drift = byPath(await changesBetween(scratch, ours.baseline, theirs.baseline));
  // The main line may have renamed a file between the two baselines.
  for (const { from, path } of new Set(drift.values())) {
    const change = theirChanges.get(path);
    if (change && !theirChanges.has(from)) theirChanges.set(from, change);
  }

  const pairings = new Map<string, Pairing>();
  const meet = (ours?: Change, theirs?: Change, ...faults: string[]): void => {
    if (!ours || !theirs) return;
    const key = `${ours.path}\0${theirs.path}`;
    pairings.set(key, { ours, theirs, faults: [...(pairings.get(key)?.faults ?? []), ...faults] });
  };
  for (const [path, change] of ourChanges) meet(change, theirChanges.get(path));
  for (const { fault, paths } of await conflictsOf(scratch, ours, theirs.tree)) {
    // Git names a renamed file by its new name alone.
    const oldNames = paths.flatMap((path) =>
      [ourChanges, theirChanges, drift].flatMap((all) => all.get(path)?.from ?? []),
    );
    const names = [...paths, ...oldNames];
    meet(involved(ourChanges, fault, names), involved(theirChanges, fault, names), fault);
  }
  if (pairings.size === 0) return [];

  const paths = [...pairings.values()].flatMap(({ ours, theirs }) => [ours.from, ours.path, theirs.from, theirs.path]);
  const patches = new Map([
    ...(await patchesBetween(scratch, ours.baseline, ours.tree, paths)),
    ...(await patchesBetween(scratch, theirs.baseline, theirs.tree, paths)),
    ...(await patchesBetween(scratch, ours.baseline, theirs.baseline, paths)),
  ]);
  return [...pairings.values()].map((pairing) => describe(pairing, patches));
}

function byPath(changes: readonly Change[]): Map<string, Change> {
  const under = (name: "from" | "path"): [string, Change][] => changes.map((change) => [change[name], change]);
  return new Map([...under("from"), ...under("path")]);
}

async function conflictsOf(scratch: Scratch, ours: Work, tree: string): Promise<{ fault: string; paths: string[] }[]> {
  const base = await scratch.commit(ours.baseline);
  const commits = [await scratch.commit(ours.tree, base), await scratch.commit(tree, base)];
  const attributes = ["-c", `core.attributesFile=${join(ours.checkout, ".gitattributes")}`];
  const args = [...attributes, "merge-tree", "--write-tree", "-z", "--name-only", ...commits];
  // After the tree and the conflicted files come the messages: a count, as many paths, a type and a sentence.
  const fields = (await scratch.git(args, { mayDiffer: true })).split("\0");
  const conflicts = [];
  for (let at = fields.indexOf("") + 1; Number(fields[at]) > 0; at += Number(fields[at]) + 3) {
    const end = at + 1 + Number(fields[at]);
    const fault = /^CONFLICT ?\((.*)\)/.exec(fields[end] ?? "")?.[1];
    if (fault) conflicts.push({ fault, paths: fields.slice(at + 1, end) });
  }
  return conflicts;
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

async function patchesBetween(scratch: Scratch, from: string, to: string, paths: string[]): Promise<Patches> {
  if (from === to) return new Map();
  // Windows allows a command line 32,000 characters.
  const only = paths.join(" ").length < 20_000 && !paths.join().includes("\ufffd") ? new Set(paths) : [];
  return parsePatches(await scratch.git(["diff-tree", "-M", ...PATCH, from, to, "--", ...only]));
}

function describe({ ours, theirs, faults }: Pairing, patches: Patches): FileOverlap {
  const kind = kindOf(ours, theirs, faults);
  let hunks = [hunksOf(patches, ours), hunksOf(patches, theirs)] as const;
  let conflict = faults.length > 0;
  if (conflict && kind !== "add" && faults.every((fault) => fault === "contents") && hunks.every((h) => h.length > 0)) {
    const drift = hunksOf(patches, { before: ours.before, after: theirs.before });
    const clashes = clashingHunks(...hunks, drift);
    if (clashes[0].length > 0) hunks = clashes;
    else conflict = drift.length === 0;
  }
  const side = (change: Change, index: 0 | 1): FileSide => ({
    path: change.path,
    action: ACTIONS[change.status] ?? "edits",
    lines: change.modeAfter.startsWith("100") ? lineRanges(hunks[index]) : [],
    origin: { blob: change.before, spans: hunks[index].map(oldSpan) },
  });
  return { conflict, kind, sides: [side(ours, 0), side(theirs, 1)] };
}

function kindOf(ours: Change, theirs: Change, faults: string[]): OverlapKind {
  const statuses = ours.status + theirs.status;
  if (faults.some((fault) => /file\/directory|distinct/.test(fault))) return "type";
  if (statuses.includes("D")) return "delete";
  if (statuses.includes("R")) return "rename";
  if (statuses.includes("A")) return "add";
  return faults.some((fault) => /binary|submodule/.test(fault)) ? "binary" : "edit";
}
