import { baselineOf } from "./baseline.ts";
import { changesBetween } from "./changes.ts";
import { type Change, PATCH, parsePatches, weigh } from "./diffs.ts";
import { missingObjects } from "./merge-tree.ts";
import { linesOf } from "./run.ts";
import type { Scratch } from "./scratch.ts";

// Which commit brought a change into the main line, and whether it is a copy of some known work.

export interface LandedCommit {
  readonly commit: string;
  readonly parent: string;
  readonly author: string;
  readonly subject: string;
}

type Versions = Pick<Change, "before" | "after">;
type Lines = readonly (readonly [first: number, last: number])[];

/** The commit of `tip`, beyond `head`, that last changed these lines, or else this file. A merge counts as one commit. */
export function landedCommit(
  scratch: Scratch,
  [head, tip]: [head: string, tip: string],
  path: string,
  lines: Lines,
): Promise<LandedCommit | undefined> {
  return scratch.stored(["landed", head, tip, path, String(lines)], async () => {
    const log = ["log", "--first-parent", "-200", "--format=%H%x00%P%x00%an%x00%s", tip, `^${head}`, "--", path];
    const commits = linesOf(await scratch.projectGit(log)).map((line) => {
      const [commit = "", parents = "", author = "", subject = ""] = line.split("\0");
      return { commit, parent: parents.split(" ")[0] ?? "", author, subject };
    });
    // A partial clone lacks the versions in between.
    if (commits.length < 2 || lines.length === 0 || scratch.isPartial) return commits[0];
    const ranges = lines.slice(0, 20).map(([first, last]) => `-L${first},${last}`);
    const blame = ["blame", "--first-parent", "--incremental", "--no-textconv", "--no-ignore-revs-file", ...ranges];
    const blamed = await scratch.projectGit([...blame, tip, `^${head}`, "--", path]);
    return commits.find(({ commit }) => blamed.includes(`${commit} `)) ?? commits[0];
  });
}

export async function changeTo(scratch: Scratch, from: string, to: string, path: string): Promise<Change | undefined> {
  return (await changesBetween(scratch, from, to)).find((change) => change.path === path || change.from === path);
}

/** What a branch had done to a file when that commit landed. Undefined if the branch merely took the commit in. */
export async function changeOnBranch(
  scratch: Scratch,
  { head, ref }: { readonly head: string; readonly ref: string | undefined },
  { commit, parent }: LandedCommit,
  path: string,
): Promise<Change | undefined> {
  // A branch that was deleted may have been pruned since.
  if ((await missingObjects(scratch, [head])).size > 0) return undefined;
  if ((await baselineOf(scratch, head, [commit]))?.fork === commit) {
    const moves = ref ? linesOf(await scratch.projectGit(["log", "-g", "-200", "--format=%H %gs", ref, "--"])) : [];
    const wasMadeThere = moves.some((move) => move.startsWith(`${commit} commit`));
    return wasMadeThere ? changeTo(scratch, parent, commit, path) : undefined;
  }
  const baseline = await baselineOf(scratch, head, [parent]);
  return baseline && changeTo(scratch, baseline.tree, head, path);
}

/** Whether two changes lead to the same file, or add and remove the same lines. */
export async function isSameChange(scratch: Scratch, one: Versions, other: Versions): Promise<boolean> {
  if (one.after === other.after) return true;
  const ids = [one.before, one.after, other.before, other.after];
  if (ids.some((id) => /^0+$/.test(id)) || (await missingObjects(scratch, ids)).size > 0) return false;
  const weightOf = async (change: Versions): Promise<number> =>
    weigh(parsePatches(await scratch.git(["diff", ...PATCH, change.before, change.after])), change);
  return (await weightOf(one)) === (await weightOf(other));
}
