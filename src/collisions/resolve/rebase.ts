import { isDeepStrictEqual } from "node:util";
import { changesWithoutRenames } from "../../git/changes.ts";
import { entriesAt, withEntries } from "../../git/objects.ts";
import { type Replayed, rebaseEnds } from "../../git/rebase.ts";
import type { Scratch } from "../../git/scratch.ts";
import { type Conflict, type Merge, mergeBase, mergeTrees } from "../../git/three-way.ts";
import type { Place } from "../../store/place.ts";
import { applyResolutions, type Outcome, openPaths } from "./apply.ts";
import { treeOf } from "./combine.ts";
import { earlierForm } from "./earlier-form.ts";
import { ABSENT, type FileState, isSameState, readStates } from "./file-state.ts";

// A resolution is made for the finished work, while a rebase replays single commits. So the end comes first: the merge of
// the whole branch, resolved. Each commit then gets as much of that as belongs to its own changes.

/** How a rebase gets from where it has stopped to the resolved merge. */
export interface RebasePlan {
  /** For the commit at which it has stopped. */
  readonly outcome: Outcome;
  /** The later commits that git would stop at, or replay without their part of the resolution, as they should be. */
  readonly later: readonly Replayed[];
}

type Start = Omit<Conflict, "theirs">;

/** `stopped` is what the index holds. Undefined if no resolution fits, or the end is not certain. */
export async function planRebase(
  scratch: Scratch,
  place: Place,
  stopped: Merge,
  picks: readonly Replayed[],
): Promise<RebasePlan | undefined> {
  const [first, ...rest] = picks;
  const versions = first && (await versionsOfBranch(scratch, place, first, rest));
  if (!versions) return undefined;
  const here = { base: first.before, ours: stopped.ours };
  const start = (await startOf(scratch, place, here)) ?? here;
  const mergeOf = (theirs: string): Promise<Merge> => mergeTrees(scratch, { ...start, theirs }, place.checkout);
  const last = versions.at(-1) as string;
  const merge = await mergeOf(last);
  const whole = await applyResolutions(scratch, place, merge);
  if (whole.applied.length === 0 || !(await canLeaveOpen(scratch, merge, whole, last))) return undefined;
  const open = openPaths(whole);
  const end: Merge = { ...merge, tree: await treeOf(scratch, { merge, ...whole }, ["", ""]), unmerged: new Map() };

  /** The resolved merge as of one commit. Its tree has the branch's own version of open files, which git merges as ever. */
  async function asOf(version: string): Promise<string> {
    const step = version === last ? merge : await mergeOf(version);
    const outcome = version === last ? whole : await applyResolutions(scratch, place, step, { only: whole.applied });
    const paths = [...outcome.files.keys()].filter((path) => !open.includes(path));
    const final = await readStates(scratch, end, paths);
    const files = new Map<string, FileState>();
    for (const path of paths) {
      const [byGit = ABSENT, now = ABSENT] = [outcome.original.get(path), outcome.files.get(path)];
      // A repair that does not fit yet is for lines that a later commit brings.
      const state = now.kind !== "merged" && byGit.kind === "merged" ? byGit : now;
      files.set(path, await earlierForm(scratch, state, whole.original.get(path), final.get(path) ?? ABSENT));
    }
    const own = await entriesAt(scratch.git, version, open);
    const tree = await treeOf(scratch, { merge: step, files }, ["", ""]);
    const leftOpen = new Map(open.map((path) => [path, own.get(path) ?? null]));
    return withEntries(scratch, tree, leftOpen);
  }

  let before = await asOf(first.after);
  const byGit = await mergeTrees(scratch, { ...here, theirs: first.after }, place.checkout);
  const changes = await overIndex(scratch, stopped, byGit, before, open);
  if (!changes) return undefined;
  const later: Replayed[] = [];
  for (const [index, pick] of rest.entries()) {
    const after = await asOf(versions[index + 1] as string);
    if (after !== (await replayed(scratch, place, pick, before))) later.push({ id: pick.id, before, after });
    before = after;
  }
  return { outcome: { ...whole, ...changes }, later };
}

/**
 * The merge as it was before the rebase began, if git has only replayed the branch since. Commits that went through
 * cleanly can still change where the conflicts lie, and a resolution knows those of the whole.
 */
async function startOf(scratch: Scratch, place: Place, here: Start): Promise<Start | undefined> {
  const [onto, tip] = (place.git && rebaseEnds(place.git.folder)) ?? [];
  const base = onto && tip && (await mergeBase(scratch, tip, [onto]));
  if (!base) return undefined;
  const ours = `${onto}^{tree}`;
  const soFar = await replayed(scratch, place, { before: base, after: here.base }, ours);
  return soFar === here.ours ? { base, ours } : undefined;
}

/** The branch after each commit, in the order of the rebase, which may drop or move some. Undefined if they clash. */
async function versionsOfBranch(
  scratch: Scratch,
  place: Place,
  first: Replayed,
  rest: readonly Replayed[],
): Promise<string[] | undefined> {
  const versions = [first.after];
  for (const pick of rest) {
    const next = await replayed(scratch, place, pick, versions.at(-1) as string);
    if (!next) return undefined;
    versions.push(next);
  }
  return versions;
}

/** What git makes of a commit on top of a tree. Undefined if it stops. */
async function replayed(
  scratch: Scratch,
  { checkout }: Place,
  { before, after }: Omit<Replayed, "id">,
  onto: string,
): Promise<string | undefined> {
  if (before === onto) return after;
  const { tree, unmerged } = await mergeTrees(scratch, { base: before, ours: onto, theirs: after }, checkout);
  return unmerged.size === 0 ? tree : undefined;
}

/** Files with an open conflict can be left to git if no resolution changes them, and the branch has them by that name. */
async function canLeaveOpen(scratch: Scratch, { unmerged }: Merge, whole: Outcome, branch: string): Promise<boolean> {
  const open = openPaths(whole);
  const own = await entriesAt(scratch.git, branch, open);
  return open.every(
    (path) =>
      isSameState(whole.files.get(path) ?? ABSENT, whole.original.get(path)) &&
      isDeepStrictEqual(unmerged.get(path)?.[2], own.get(path) ?? null),
  );
}

/** What it takes to get the index to `tree`. Undefined if the user or a merge driver has decided otherwise than `byGit`. */
async function overIndex(
  scratch: Scratch,
  stopped: Merge,
  byGit: Merge,
  tree: string,
  open: readonly string[],
): Promise<Pick<Outcome, "original" | "files"> | undefined> {
  const changed = (await changesWithoutRenames(scratch, byGit.tree, tree)).map(({ path }) => path);
  const paths = [...new Set([...stopped.unmerged.keys(), ...changed])];
  const settled = paths.filter((path) => !open.includes(path));
  const original = await readStates(scratch, stopped, paths);
  const expected = await readStates(scratch, byGit, settled);
  const files = await readStates(scratch, { ...byGit, tree, unmerged: new Map() }, settled);
  const isExpected = (path: string): boolean =>
    [expected, files].some((states) => isSameState(original.get(path) ?? ABSENT, states.get(path)));
  return settled.every(isExpected) ? { original, files: new Map([...original, ...files]) } : undefined;
}
