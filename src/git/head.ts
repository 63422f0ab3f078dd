import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../store/place.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { askGit, runGit } from "./run.ts";

type Git = NonNullable<Place["git"]>;

const BRANCHES = "refs/heads/";
/** In a repository with reftables, this changes with every ref, and the refs' own files never do. */
const REFTABLES = "reftable/tables.list";

const answers = new Answers<string | null>();

/** The checked-out branch; null when detached or without git. During a rebase, the branch being rebased. */
export function branchOf({ git }: Pick<Place, "git">): string | null {
  if (!git) return null;
  const ref = headRef(git);
  return ref?.startsWith(BRANCHES) ? ref.slice(BRANCHES.length) : rebasedBranch(git);
}

/** The commit of a branch, or of HEAD. Null if there is none yet. */
export function commitOf({ git }: Pick<Place, "git">, branch?: string): string | null {
  // A branch can come from a sibling's entry, and must not be read as a revision such as `main~1` or `main@{1}`.
  if (!git || (branch && /\.\.|@\{|[\0- ~^:]/.test(branch))) return null;
  const ref = branch ? BRANCHES + branch : headRef(git);
  const files = ref ? [ref, "packed-refs", REFTABLES].map((file) => join(git.common, file)) : headFiles(git);
  return ask(git, files, ["rev-parse", "--quiet", "--verify", ref ?? "HEAD"]);
}

export function checkedOut(place: Pick<Place, "git">): { branch: string | null; commit: string | null } {
  return { branch: branchOf(place), commit: commitOf(place) };
}

/** Null when detached. */
function headRef(git: Git): string | null {
  return ask(git, headFiles(git), ["symbolic-ref", "--quiet", "HEAD"]);
}

function rebasedBranch(git: Git): string | null {
  if (!["rebase-merge", "rebase-apply"].some((folder) => existsSync(join(git.folder, folder)))) return null;
  // No plumbing command tells this.
  const listed = ask(git, headFiles(git), ["branch", "--no-column", "--points-at=HEAD", "--format=%(refname)"]);
  return listed?.match(/^\(no branch, rebasing (\S+)\)$/m)?.[1] ?? null;
}

function headFiles({ folder }: Git): string[] {
  return [join(folder, "HEAD"), join(folder, REFTABLES)];
}

/** Git's answer, which holds until one of `files` changes. Null if it has none. */
function ask({ folder }: Git, files: readonly string[], args: readonly string[]): string | null {
  const answer = answers.get([folder, ...args].join("\0"), stampOfFiles(files), () => {
    const { output, isCutShort } = runGit(folder, [`--git-dir=${folder}`, ...args]);
    return isCutShort ? undefined : output?.trim() || null;
  });
  return answer ?? null;
}

/** Files with uncommitted changes, relative to the checkout. Starts git, so it is for briefings only. */
export function uncommittedFiles({ git, checkout }: Place): string[] {
  const status = git && askGit(checkout, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  return (status ?? "")
    .split("\0")
    .filter(Boolean)
    .map((line) => line.slice(3));
}
