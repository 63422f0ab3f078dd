import { join } from "node:path";
import { readText } from "./files.ts";
import { askGit } from "./git.ts";
import type { Place } from "./place.ts";

/** The checked-out branch; null when detached or without git. During a rebase, the branch being rebased. */
export function branchOf({ git }: Pick<Place, "git">): string | null {
  if (!git) return null;
  for (const file of ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"]) {
    const branch = readText(join(git.folder, file))?.match(/refs\/heads\/(.+?)\s*$/)?.[1];
    if (branch === ".invalid") return askGit(git.folder, ["branch", "--show-current"])?.trim() || null;
    if (branch) return branch;
  }
  return null;
}

/** The commit of a branch, or of HEAD. */
export function commitOf({ git }: Pick<Place, "git">, branch?: string): string | null {
  if (!git) return null;
  const head = branch ? `ref: refs/heads/${branch}` : readText(join(git.folder, "HEAD"))?.trim();
  if (!head?.startsWith("ref: ")) return head ?? null;
  const ref = head.slice(5);
  if (ref.includes("..")) return null;
  const loose = readText(join(git.common, ref))?.trim();
  if (loose) return loose;
  const packed = readText(join(git.common, "packed-refs")) ?? "";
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
