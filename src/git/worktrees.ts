import { join, resolve } from "node:path";
import { KhalaError } from "../errors.ts";
import { namesIn, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { layoutOf } from "./layout.ts";
import { askGit, runGit } from "./run.ts";

/** A linked worktree, and where a writer by hand who does not know of the shared store would make one. */
export type Worktree = Pick<Place, "checkout" | "store" | "git">;

const lists = new Answers<string[] | null>();
const bareness = new Answers<boolean>();

/** A folder that holds a bare repository and its worktrees often has a `.git` that names it, and yet is no checkout. */
export function isBare({ root, git }: Place): boolean {
  // Git is rarely asked, since most repositories have their root at their main checkout.
  if (!git || git.folder !== git.common || root !== git.common) return false;
  const ask = (): boolean | undefined => {
    const answer = askGit(git.common, [`--git-dir=${git.common}`, "rev-parse", "--is-bare-repository"]);
    return answer === undefined ? undefined : answer.trim() === "true";
  };
  return bareness.get(git.common, stampOfFiles([join(git.common, "config")]), ask, git.common) ?? false;
}

/** Starts no git. A worktree whose folder is gone counts until git prunes it. */
export function hasLinkedWorktrees(common: string): boolean {
  return namesIn(join(common, "worktrees")).length > 0;
}

/**
 * The folders of the linked worktrees, whether or not they still exist. Where git gives no answer in time, a hook makes
 * do with an old list or none. With `isExact`, this waits longer and throws instead.
 */
export function linkedWorktrees(common: string, { isExact = false } = {}): string[] {
  const folder = join(common, "worktrees");
  // Git writes a worktree's `gitdir` when it adds or moves it.
  const stamp = stampOfFiles(namesIn(folder).map((name) => join(folder, name, "gitdir")));
  if (stamp === "") return [];
  const ask = (): string[] | null | undefined => {
    // Not with -z, which needs git 2.36.
    const args = [`--git-dir=${common}`, "worktree", "list", "--porcelain"];
    const { output, failure, isCutShort } = runGit(common, args, isExact ? { timeout: 20_000 } : {});
    if (output === undefined && isExact)
      throw new KhalaError("unavailable", `git cannot list the worktrees: ${failure}`);
    if (output === undefined) return isCutShort ? undefined : null;
    const paths = Array.from(output.matchAll(/^worktree (.+?)\n(?:HEAD [0-9a-f]+|bare)$/gms), ([, path = ""]) =>
      resolve(path),
    );
    return paths.slice(1);
  };
  return lists.get(common, stamp, ask, common) ?? (isExact ? ask() : undefined) ?? [];
}

/** The linked worktrees that hold a `.khala` folder of their own. A link to the shared one is not such a folder. */
export function worktreesWithStore({ git, root, store }: Place): Worktree[] {
  if (!git || store !== join(root, ".khala")) return [];
  return linkedWorktrees(git.common).flatMap((checkout) => {
    const own = join(checkout, ".khala");
    if (own === store || !statOf(own)?.isDirectory()) return [];
    return { checkout, store: own, git: gitOf(checkout) };
  });
}

function gitOf(checkout: string): Place["git"] {
  try {
    return layoutOf(join(checkout, ".git"));
  } catch {
    // One worktree that has lost its `.git`, or its way back to the repository, must not hide the others.
    return undefined;
  }
}

/** Whether git tracks this file of the checkout's `.khala`. Undefined if git cannot say. */
export function isTracked(checkout: string, name: string): boolean | undefined {
  return askGit(checkout, ["ls-files", "-z", "--", ".khala"])
    ?.split("\0")
    .some((path) => path === ".khala" || path === `.khala/${name}`);
}
