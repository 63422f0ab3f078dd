import type { Place } from "../store/place.ts";
import { formerLogs, type Move, reflog } from "./branch-logs.ts";
import { fateOf } from "./fate.ts";
import { isAncestor, MAKES_COMMIT, startOf } from "./has-landed.ts";
import { branchOf } from "./head.ts";
import { MAIN_LINE_REFS } from "./main-line.ts";
import { askGit, linesOf } from "./run.ts";

// The commits that were made on a branch during some time, and where they have got to.

export interface Target {
  /** Such as `main` or `origin/main`. */
  readonly name: string;
  readonly commit: string;
}

export interface Stretch {
  /** Null for a detached HEAD, whose commits are known for as long as its checkout exists. */
  readonly branch: string | null;
  readonly checkout: string | undefined;
  /** In ms. */
  readonly from: number;
  readonly to: number;
  /** The commit that was there at `from`, since git's times have whole seconds. */
  readonly arrival: string | undefined;
}

/** The main line, local branches first. Where none has a usual name, the main checkout's branch. */
export function mainLineOf({ root, git }: Place): Target[] {
  if (!git) return [];
  const list = (refs: readonly string[]): Target[] =>
    linesOf(askGit(root, ["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", ...refs])).map((line) => {
      const [commit = "", name = ""] = line.split(" ");
      return { commit, name };
    });
  const usual = list(MAIN_LINE_REFS).filter(({ name }) => !name.endsWith("/HEAD"));
  return usual.length > 0 ? usual : list([`refs/heads/${branchOf({ git: { ...git, folder: git.common } })}`]);
}

/** Newest first. Undefined if no record of the branch is left. */
export function commitsDuring(place: Place, { branch, checkout, from, to, arrival }: Stretch): Move[] | undefined {
  if (branch !== null && startOf({ branch, commit: null, at: null }).branch === null) return undefined;
  const logs =
    branch === null
      ? [checkout ? reflog(checkout, "HEAD") : []]
      : [reflog(place.root, `refs/heads/${branch}`), ...formerLogs(place, branch)];
  if (logs.every((moves) => moves.length === 0)) return undefined;
  const made = logs.flatMap((moves) => {
    const later = moves.filter(({ time }) => time >= Math.floor(from / 1000) && time * 1000 <= to);
    return later.filter(({ commit, action }) => commit !== arrival && MAKES_COMMIT.test(action));
  });
  return made.sort((a, b) => b.time - a.time);
}

export function filesOfCommits({ root }: Place, commits: readonly Move[]): string[] {
  if (commits.length === 0) return [];
  const args = ["log", "--no-walk", "--format=", "--name-only", "--no-renames", "-z", "--stdin"];
  const names = askGit(root, args, commits.map(({ commit }) => `${commit}\n`).join(""));
  return [...new Set(names?.split("\0").filter(Boolean))];
}

/** The first of the targets that has the branch's work up to this commit, or else whether it was given up. */
export function whereLanded(
  place: Place,
  branch: string | null,
  { commit, time }: Move,
  targets: readonly Target[],
): Target | "abandoned" | undefined {
  const at = new Date(time * 1000).toISOString();
  const distinct = targets.filter((each, index) => targets.findIndex(({ commit }) => commit === each.commit) === index);
  let isAbandoned = false;
  for (const target of distinct) {
    if (isAncestor(place.checkout, commit, target.commit)) return target;
    const fate = fateOf(place, { branch, commit, at, into: target.commit });
    if (fate === "landed") return target;
    isAbandoned = fate === "abandoned";
  }
  return isAbandoned ? "abandoned" : undefined;
}
