import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { gitIn } from "./run.ts";

export type Operation = "merge" | "squash" | "rebase" | "cherry-pick" | "revert";

/** A rebase comes first, because it leaves the files of the others too. */
const BY_FILE = { "rebase-merge": "rebase", "rebase-apply": "rebase", MERGE_HEAD: "merge" } as const;
/** These are refs, which a repository with reftables does not keep as files. */
const BY_REF = { CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" } as const;

/** What git has begun and not finished there. Meanwhile the files are a mix of own work and other people's commits. */
export async function operationIn(gitDir: string): Promise<Exclude<Operation, "squash"> | undefined> {
  const known = Object.entries(BY_FILE).find(([file]) => existsSync(join(gitDir, file)));
  // Both of the others leave a message for their commit, so git is rarely asked.
  if (known || !existsSync(join(gitDir, "MERGE_MSG"))) return known?.[1];
  const git = gitIn(gitDir, { GIT_DIR: gitDir });
  for (const [ref, operation] of Object.entries(BY_REF)) {
    if (await git(["rev-parse", "-q", "--verify", ref], { mayDiffer: true })) return operation;
  }
  return undefined;
}

/** Whether git has stopped in any of them, told without asking git. */
export function isUnfinished({ git }: Pick<Place, "git">): boolean {
  return git !== undefined && [...Object.keys(BY_FILE), "MERGE_MSG"].some((name) => statOf(join(git.folder, name)));
}

/** Also a squash, which git does not count as unfinished: it only leaves staged files and a message for their commit. */
export async function operationOrSquashIn(gitDir: string): Promise<Operation | undefined> {
  return (await operationIn(gitDir)) ?? (existsSync(join(gitDir, "SQUASH_MSG")) ? "squash" : undefined);
}

/** A rebase or merge that has put the changes aside brings them back when it ends. */
export function hasAutostash({ git }: Pick<Place, "git">): boolean {
  const files = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];
  return git !== undefined && files.some((name) => statOf(join(git.folder, name)));
}

/** `git commit` holds the lock while its hooks run, and changes no file; a crashed git leaves it for good. */
export function isGitAtWork(gitDir: string): boolean {
  const lock = statSync(join(gitDir, "index.lock"), { throwIfNoEntry: false });
  return lock?.size === 0 && Math.abs(Date.now() - lock.mtimeMs) < 30_000;
}
