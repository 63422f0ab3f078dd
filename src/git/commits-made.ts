import { hasLanded } from "./has-landed.ts";
import { MAIN_LINE_REFS } from "./main-line.ts";
import { askGit, linesOf } from "./run.ts";

/** A commit that was made on a ref, as opposed to pulled or merged into it. */
export interface MadeCommit {
  readonly id: string;
  readonly parent: string | null;
  /** In ms, to the second. */
  readonly at: number;
  readonly paths: readonly string[];
}

/** Newest first, back to `time` or to the commit `after`. */
export function commitsMade(checkout: string, ref: string, time: number, after: unknown): MadeCommit[] {
  const format = ["--date=unix", "--format=%x01%H %P%x02%gd %gs", "--name-only", "--no-renames", "-z"];
  const log = askGit(checkout, ["log", "-g", "-50", ...format, "--end-of-options", ref, "--"]) ?? "";
  const commits = log.split("\x01").flatMap((entry) => {
    const [header = "", ...paths] = entry.split(/\0\n?/);
    const [ids = "", move = ""] = header.split("\x02");
    const [id = "", parent = null] = ids.split(" ").filter(Boolean);
    const seconds = /@\{(\d+)\} (?:commit(?! \(merge\))|cherry-pick|revert|am)\b/.exec(move)?.[1];
    return seconds ? { id, parent, at: Number(seconds) * 1000, paths: paths.filter(Boolean) } : [];
  });
  const end = commits.findIndex(({ id, at }) => id === after || at < time);
  return end < 0 ? commits : commits.slice(0, end);
}

/** Whether a commit of `checkout` has reached the main line: merged, rebased or squashed. */
export function isOnMainLine(root: string, checkout: string, branch: string | null, commit: MadeCommit): boolean {
  const tips = linesOf(askGit(root, ["for-each-ref", "--format=%(objectname)", ...MAIN_LINE_REFS]));
  // Worktrees are cut from the main checkout's branch, whatever its name.
  const countsRoot = checkout !== root || tips.length === 0;
  const succeeds = (args: readonly string[]): boolean => askGit(root, args) !== undefined;
  const has = (tip: string): boolean =>
    succeeds(["merge-base", "--is-ancestor", commit.id, tip]) ||
    succeeds(["diff-tree", "--quiet", "-r", commit.id, tip, "--", ...commit.paths.slice(0, 100)]);
  if ([...new Set(tips), ...(countsRoot ? ["HEAD"] : [])].some(has)) return true;
  const mark = { branch, commit: commit.parent, at: new Date(commit.at).toISOString() };
  return checkout !== root && hasLanded(root, mark);
}

/** The checkout that has a branch checked out. */
export function checkoutOf(root: string, branch: string): string | undefined {
  return linesOf(askGit(root, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`]))[0];
}
