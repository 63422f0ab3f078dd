import { existsSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../format/hash.ts";
import { readText, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { linesOf, runGit } from "./run.ts";

type GitFolders = NonNullable<Place["git"]>;

const BRANCHES = "refs/heads/";
/** In a repository with reftables, this changes with every ref, and the refs' own files never do. */
const REFTABLES = "reftable/tables.list";

const answers = new Answers<string | null>();

/** The checked-out branch; null when detached or without git. During a rebase, the branch being rebased. */
export function branchOf(place: Pick<Place, "git">): string | null {
  return checkedOut(place).branch;
}

/** The commit of a branch, or of HEAD. Null if there is none yet. */
export function commitOf({ git }: Pick<Place, "git">, branch?: string): string | null {
  // A branch can come from a sibling's entry, and must not be read as a revision such as `main~1` or `main@{1}`.
  if (!git || (branch && /\.\.|@\{|[\0- ~^:]/.test(branch))) return null;
  if (!branch) return resolveHead(git).commit ?? null;
  return ask(git, refFiles(git, BRANCHES + branch), ["rev-parse", "--quiet", "--verify", BRANCHES + branch]);
}

export function checkedOut({ git }: Pick<Place, "git">): { branch: string | null; commit: string | null } {
  if (!git) return { branch: null, commit: null };
  const { ref: resolved, commit = null } = resolveHead(git);
  // Before the first commit HEAD cannot be resolved, though it names a branch.
  const ref = resolved ?? ask(git, headFiles(git), ["symbolic-ref", "--quiet", "HEAD"]);
  return { branch: ref?.startsWith(BRANCHES) ? ref.slice(BRANCHES.length) : rebasedBranch(git), commit };
}

/** Changes when another branch is checked out. Empty for a worktree that was removed. Starts no git. */
export function headStamp(git: GitFolders): string {
  return hasHead(git) ? stampOfFiles(headFiles(git)) : "";
}

/** False for a worktree that was removed. */
export function hasHead({ folder }: GitFolders): boolean {
  return statOf(join(folder, "HEAD")) !== undefined;
}

/** Changes when HEAD moves, and when the stash changes. Starts no git. */
export function headAndStashStamp({ git }: Pick<Place, "git">): string {
  if (!git) return "";
  const own = ["HEAD", "logs/HEAD", REFTABLES].map((name) => join(git.folder, name));
  return hash(stampOfFiles([...own, ...["logs/refs/stash", REFTABLES].map((name) => join(git.common, name))]));
}

/** When HEAD last moved. Undefined where git keeps no file that tells. */
export function headMovedAt({ git }: Pick<Place, "git">): number | undefined {
  return git && statOf(join(git.folder, "logs", "HEAD"))?.mtimeMs;
}

/** Starts no git, so false only means "ask": the branch may be packed, or in a reftable. */
export function surelyHasBranch({ git }: Pick<Place, "git">, branch: string | null): boolean {
  return git !== undefined && branch !== null && existsSync(join(git.common, BRANCHES + branch));
}

/** Changes when a branch is made or deleted, and when a fetch or push may have moved this one on the remote. */
export function branchesStamp({ git }: Pick<Place, "git">, branch: string | null): string {
  const files = ["FETCH_HEAD", "packed-refs", REFTABLES, "refs/heads", `refs/remotes/origin/${branch}`];
  return git ? hash(stampOfFiles(files.map((file) => join(git.common, file)))) : "";
}

/** Both in one question, since a hook or a command has time for only one. When detached, `ref` is "HEAD". */
function resolveHead(git: GitFolders): { commit: string | undefined; ref: string | undefined } {
  const question = ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"];
  // Only a guess at which file to watch. Where that ref leads on to another, the last answer names it.
  const named = readText(join(git.folder, "HEAD"))?.match(/^ref: (refs\/\S+)/)?.[1] ?? "HEAD";
  const [, lastRef = named] = linesOf(answers.last(keyOf(git, question), git.common) ?? "");
  const files = [...headFiles(git), ...refFiles(git, named), join(git.common, lastRef)];
  const [commit, ref] = linesOf(ask(git, files, question) ?? "");
  return { commit, ref: ref === "--" ? undefined : ref };
}

function rebasedBranch(git: GitFolders): string | null {
  if (!["rebase-merge", "rebase-apply"].some((folder) => existsSync(join(git.folder, folder)))) return null;
  // No plumbing command tells this.
  const listed = ask(git, headFiles(git), ["branch", "--no-column", "--points-at=HEAD", "--format=%(refname)"]);
  return listed?.match(/^\(no branch, rebasing (\S+)\)$/m)?.[1] ?? null;
}

function headFiles({ folder }: GitFolders): string[] {
  return [join(folder, "HEAD"), join(folder, REFTABLES)];
}

function refFiles({ common }: GitFolders, ref: string): string[] {
  return [ref, "packed-refs", REFTABLES].map((file) => join(common, file));
}

function keyOf({ folder }: GitFolders, args: readonly string[]): string {
  return [folder, ...args].join("\0");
}

/** Git's answer, which holds until one of `files` changes. Null if it has none. */
function ask(git: GitFolders, files: readonly string[], args: readonly string[]): string | null {
  const askNow = (): string | null | undefined => {
    const { output, isCutShort } = runGit(git.folder, [`--git-dir=${git.folder}`, ...args]);
    return isCutShort ? undefined : output?.trim() || null;
  };
  return answers.get(keyOf(git, args), stampOfFiles(files), askNow, git.common) ?? null;
}
