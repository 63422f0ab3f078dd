import { changesBetween } from "./changes.ts";
import { type Change, PATCH, parseChanges, parsePatches, RAW, weigh } from "./diffs.ts";
import { editTree, type NamedEntry, nameOf, treeOf } from "./edit-tree.ts";
import { linesOf, logInput } from "./run.ts";
import type { Scratch } from "./scratch.ts";
import { unlessUnfetched } from "./unfetched.ts";

/** What a checkout's own work is measured from. */
export interface Baseline {
  /** Where it last met the main line or its sibling. */
  readonly fork: string;
  /** The files as they were there. */
  readonly shared: string;
  /** The same, with the work that has landed since by a squash or a rebase. */
  readonly tree: string;
  /** Set where a treeless clone lacks even the lists of the main line's files, so that `tree` has no landed work. */
  readonly isLandingUnknown?: true;
}

/** Undefined where `head` shares no history with the main line or the sibling. */
export async function baselineOf(
  scratch: Scratch,
  head: string,
  tips: readonly string[],
  sibling?: string,
): Promise<Baseline | undefined> {
  // Most pairs share nothing but the main line, so one baseline serves a head against them all.
  const others = sibling && (await shareCommits(scratch, head, sibling, tips)) ? [...tips, sibling] : tips;
  if (others.length === 0) return undefined;
  return scratch.stored(["baselines", head, ...tips, "/", ...others], async () => {
    const forks = linesOf(await scratch.projectGit(["merge-base", "--all", head, ...others], { mayDiffer: true }));
    const [fork] = forks;
    if (!fork) return undefined;
    const shared = await combine(scratch, forks);
    if (fork === head) return { fork, shared, tree: shared };
    const landed = (byLines: boolean): Promise<string> => withLandedWork(scratch, shared, head, tips, byLines);
    const attempt = unlessUnfetched(scratch, landed(true), () => landed(false));
    const tree = await unlessUnfetched<string | undefined>(scratch, attempt, () => undefined);
    return tree ? { fork, shared, tree } : { fork, shared, tree: shared, isLandingUnknown: true };
  });
}

/**
 * Git does not know that a squash has landed the work. So where `work` goes on in one of those files, its merge with the
 * main line starts from the old version, and the new lines conflict with the landed ones.
 */
export async function asGitSeesIt(scratch: Scratch, baseline: Baseline, work: string): Promise<Baseline> {
  const { shared, tree } = baseline;
  if (shared === tree) return baseline;
  return scratch.stored(["as git sees it", baseline.fork, shared, tree, work], async () => {
    const changed = new Set((await changesBetween(scratch, tree, work)).flatMap(({ from, path }) => [from, path]));
    const landed = parseChanges(await scratch.git(["diff-tree", "--no-renames", ...RAW, shared, tree]));
    const entries = landed.flatMap(({ path, modeBefore, before }) =>
      changed.has(path) ? { name: nameOf(path), mode: modeBefore, id: before } : [],
    );
    return { ...baseline, tree: await editTree(scratch, tree, entries) };
  });
}

/** Whether two heads have a commit in common that the main line lacks. */
async function shareCommits(scratch: Scratch, head: string, other: string, tips: readonly string[]): Promise<boolean> {
  if (tips.length === 0) return true;
  const [ours, theirs] = [await firstOwnCommits(scratch, head, tips), await firstOwnCommits(scratch, other, tips)];
  return ours.some((commit) => theirs.includes(commit));
}

/** The commits outside the main line that build on no other such commit. */
async function firstOwnCommits(scratch: Scratch, head: string, tips: readonly string[]): Promise<string[]> {
  if (tips.includes(head)) return [];
  const args = ["rev-list", "--parents", head, "--not", ...tips, "--"];
  return scratch.stored(args, async () => {
    const commits = linesOf(await scratch.projectGit(args)).map((line) => line.split(" "));
    const own = new Set(commits.map(([commit]) => commit));
    return commits.flatMap(([commit = "", ...parents]) => (parents.some((parent) => own.has(parent)) ? [] : commit));
  });
}

/** A branch that was cut from its sibling and then took in the main line has two forks. */
async function combine(scratch: Scratch, [first = "", second]: string[]): Promise<string> {
  if (!second) return treeOf(scratch, first);
  return linesOf(await scratch.git(["merge-tree", "--write-tree", first, second], { mayDiffer: true }))[0] ?? "";
}

/**
 * A squash or rebase merge leaves no trace in the graph, so each file's commits are looked for by their weight.
 * A partial clone may lack the lines to weigh. Without `byLines`, only identical versions of a file are recognized.
 */
async function withLandedWork(
  scratch: Scratch,
  tree: string,
  head: string,
  tips: readonly string[],
  byLines: boolean,
): Promise<string> {
  const work = await changesBetween(scratch, tree, head);
  const paths = [...new Set(work.flatMap(({ from, path }) => [from, path]))];
  const copies = await history(scratch, [...tips, `^${head}`], tips.length > 0 ? paths : [], byLines);
  if (copies.size === 0) return tree;
  const own = await history(scratch, [head, ...tips.map((tip) => `^${tip}`)], [...copies.keys()], byLines);
  const whole = ["diff-tree", "--no-renames", tree, head];
  const patches = parsePatches(byLines ? await scratch.git([...whole, ...PATCH]) : "");
  const entries: NamedEntry[] = [];
  for (const change of parseChanges(await scratch.git([...whole, ...RAW]))) {
    const commits = own.get(change.path) ?? [];
    const landed = countLanded(weigh(patches, change), commits, copies.get(change.path) ?? []);
    if (landed === 0) continue;
    const next = commits[landed];
    const version = next ? { mode: next.modeBefore, id: next.before } : { mode: change.modeAfter, id: change.after };
    entries.push({ name: nameOf(change.path), ...version });
  }
  return editTree(scratch, tree, entries);
}

type WeighedChange = Change & { readonly weight: number };

/**
 * How many of a file's first changes the main line has. Weights add up, so once its copies are taken off the whole
 * `weight`, what remains equals the sum of the later changes.
 */
function countLanded(weight: number, changes: WeighedChange[], copies: WeighedChange[]): number {
  const landedAt = new Map<number, number>([[0, changes.length]]);
  let rest = 0;
  for (let index = changes.length - 1; index > 0; index--) {
    rest += changes[index]?.weight ?? 0;
    if (!landedAt.has(rest)) landedAt.set(rest, index);
  }
  let left = weight;
  let landed = 0;
  for (const copy of copies) {
    const count = landedAt.get(left - copy.weight) ?? 0;
    if (count > landed) [left, landed] = [left - copy.weight, count];
  }
  return landed;
}

/** Each file's changes, oldest first. */
async function history(
  scratch: Scratch,
  range: string[],
  paths: string[],
  byLines: boolean,
): Promise<Map<string, WeighedChange[]>> {
  const byPath = new Map<string, WeighedChange[]>();
  if (paths.length === 0) return byPath;
  const log = (format: string[]): Promise<string> =>
    scratch.projectGit(
      ["log", "--reverse", "--no-merges", "--no-renames", "-1000", "--format=", ...format, "--stdin"],
      {
        input: logInput(range, paths),
      },
    );
  const changes = parseChanges(await log(RAW));
  const patches = parsePatches(byLines && changes.length > 0 ? await log(PATCH) : "");
  for (const change of changes) {
    byPath.set(change.path, [...(byPath.get(change.path) ?? []), { ...change, weight: weigh(patches, change) }]);
  }
  return byPath;
}
