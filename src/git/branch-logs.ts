import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { hasCode } from "../errors.ts";
import { hash } from "../format/hash.ts";
import { tryOrLog } from "../store/error-log.ts";
import { namesIn, readText, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { commitOf } from "./head.ts";
import { askGit, linesOf } from "./run.ts";

// Git deletes a branch's reflog with the branch, and with it the only record of which commits were the branch's own.
// The usual pull request is committed, squashed and deleted after an insight was shared, maybe while Khala is not
// running. So Khala keeps a hard link to the reflog, which git's later appends reach and its deletion does not.

/** One entry of a reflog. */
export interface Move {
  readonly commit: string;
  /** In seconds. */
  readonly time: number;
  readonly action: string;
}

/** Newest first. */
export function reflog(checkout: string, refs: string, gitOptions: readonly string[] = []): Move[] {
  const args = [...gitOptions, "log", "-g", "-2000", "--date=unix", "--format=%H %gd %gs", refs, "--"];
  return linesOf(askGit(checkout, args)).map((line) => {
    const [, commit = "", time, action = ""] = /^(\w+) \S*@\{(\d+)\} (.*)/.exec(line) ?? [];
    return { commit, time: Number(time), action };
  });
}

/** Does nothing where there is no such file, as with reftables, or where the file system has no hard links. */
export function keepBranchLog(place: Place, branch: string): void {
  tryOrLog(place, "keep a branch's history", () => linkLog(place, branch));
}

function linkLog(place: Place, branch: string): void {
  const log = liveLog(place, branch);
  const folder = log && join(keptFolder(place, branch), log.inode);
  const commit = folder && !statOf(join(folder, "logs", "HEAD")) && commitOf(place, branch);
  if (!place.git || !commit) return;
  // Laid out as a worktree's own git folder, so that git can read it.
  mkdirSync(join(folder, "logs"), { recursive: true });
  writeFileSync(join(folder, "HEAD"), `${commit}\n`);
  writeFileSync(join(folder, "commondir"), `${relative(folder, place.git.common)}\n`);
  try {
    linkSync(log.path, join(folder, "logs", "HEAD"));
  } catch (error) {
    if (!hasCode(error, "EEXIST", "EXDEV", "EPERM", "ENOTSUP", "ENOSYS")) throw error;
  }
}

/**
 * The kept logs of former branches of that name, which include one that `git gc` has rewritten since. A log is left
 * out once git has pruned one of its commits, since it would read as if they had never been made.
 */
export function formerLogs(place: Place, branch: string): Move[][] {
  const live = liveLog(place, branch)?.inode;
  return namesIn(keptFolder(place, branch)).flatMap((inode) => {
    const folder = join(keptFolder(place, branch), inode);
    const moves = inode === live ? [] : reflog(place.checkout, "HEAD", [`--git-dir=${folder}`]);
    const isWhole = moves.length > 0 && moves.length === linesOf(readText(join(folder, "logs", "HEAD"))).length;
    return isWhole ? [moves] : [];
  });
}

/** The part of a checkout's own reflog during which it was on the branch. */
export function movesOn(checkout: string, branch: string): Move[] {
  let current: string | undefined;
  const moves = reflog(checkout, "HEAD").toReversed();
  const own = moves.filter(({ action }) => {
    current = /^checkout: moving from \S+ to (\S+)/.exec(action)?.[1] ?? current;
    return current === branch;
  });
  return own.reverse();
}

function keptFolder({ state }: Place, branch: string): string {
  return join(state, "branch-logs", hash(branch));
}

function liveLog({ git }: Place, branch: string): { path: string; inode: string } | undefined {
  const path = git && join(git.common, "logs", "refs", "heads", branch);
  const stat = path ? statOf(path) : undefined;
  return path && stat?.isFile() ? { path, inode: `${stat.ino}` } : undefined;
}
