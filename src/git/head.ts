import { readText } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { askGit } from "./run.ts";

type Git = NonNullable<Place["git"]>;

/** The checked-out branch; null when detached or without git. During a rebase, the branch being rebased. */
export function branchOf({ git }: Pick<Place, "git">): string | null {
  return git ? branchAt(git, headOf(git)) : null;
}

/** The commit of a branch, or of HEAD. */
export function commitOf({ git }: Pick<Place, "git">, branch?: string): string | null {
  return git ? commitAt(git, branch ? `ref: refs/heads/${branch}` : headOf(git)) : null;
}

export function checkedOut({ git }: Pick<Place, "git">): { branch: string | null; commit: string | null } {
  const head = git && headOf(git);
  return git ? { branch: branchAt(git, head), commit: commitAt(git, head) } : { branch: null, commit: null };
}

function headOf(git: Git, file = "HEAD"): string | undefined {
  return readText(`${git.folder}/${file}`)?.trim();
}

function branchAt(git: Git, head: string | undefined): string | null {
  const named = (ref: string | undefined): string | undefined => ref?.match(/refs\/heads\/(.+)$/)?.[1];
  const branch =
    named(head) ?? named(headOf(git, "rebase-merge/head-name")) ?? named(headOf(git, "rebase-apply/head-name"));
  // A repository with reftables keeps this placeholder in HEAD.
  return (branch === ".invalid" ? askGit(git.folder, ["branch", "--show-current"])?.trim() : branch) || null;
}

function commitAt(git: Git, head: string | undefined): string | null {
  if (!head?.startsWith("ref: ")) return head ?? null;
  const ref = head.slice(5);
  if (ref.includes("..")) return null;
  const loose = readText(`${git.common}/${ref}`)?.trim();
  if (loose) return loose;
  const packed = readText(`${git.common}/packed-refs`) ?? "";
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? null : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}

/** Files with uncommitted changes, relative to the checkout. Starts git, so it is for briefings only. */
export function uncommittedFiles({ git, checkout }: Place): string[] {
  const status = git && askGit(checkout, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  return (status ?? "")
    .split("\0")
    .filter(Boolean)
    .map((line) => line.slice(3));
}
