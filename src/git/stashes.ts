import { linesOf } from "./run.ts";
import { requireGit } from "./working-files.ts";

/** One entry of the stash, which all worktrees of a repository share. */
export interface Stash {
  readonly id: string;
  /** Such as `stash@{0}`. */
  readonly name: string;
  /** In ms, to the second. */
  readonly at: number;
  /** The branch that it was made on. */
  readonly branch: string | undefined;
}

/** Newest first. */
export function listStashes(cwd: string): Stash[] {
  const log = requireGit(cwd, ["log", "-g", "--format=%H %ct %gs", "--ignore-missing", "refs/stash", "--"]);
  return linesOf(log).map((line, index) => {
    const [, id = "", time, branch] = /^(\w+) (\d+) (?:(?:WIP on|On) (\S+):)?/.exec(line) ?? [];
    return { id, name: `stash@{${index}}`, at: Number(time) * 1000, branch };
  });
}

export function stashedPaths(cwd: string, { id }: Stash): string[] {
  const show = ["stash", "show", "--include-untracked", "--name-only", "--no-renames", "--no-relative", "-z", id];
  return requireGit(cwd, show).normalize().split("\0").filter(Boolean);
}

/** The names under which a stash may hold a file: among the tracked ones, or the untracked. */
export function namesInStash({ id }: Stash, path: string): string[] {
  return [`${id}:${path}`, `${id}^3:${path}`];
}
