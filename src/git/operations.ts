import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { gitIn } from "./run.ts";

const BY_FILE = { "rebase-merge": "rebase", "rebase-apply": "rebase", MERGE_HEAD: "merge" };
/** These are refs, which a repository with reftables does not keep as files. */
const BY_REF = { CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" };

/** What git has begun and not finished there. Meanwhile the files are a mix of own work and other people's commits. */
export async function operationIn(gitDir: string): Promise<string | undefined> {
  const known = Object.entries(BY_FILE).find(([file]) => existsSync(join(gitDir, file)));
  // Both of the others leave a message for their commit, so git is rarely asked.
  if (known || !existsSync(join(gitDir, "MERGE_MSG"))) return known?.[1];
  const git = gitIn(gitDir, { GIT_DIR: gitDir });
  for (const [ref, operation] of Object.entries(BY_REF)) {
    if (await git(["rev-parse", "-q", "--verify", ref], { mayDiffer: true })) return operation;
  }
  return undefined;
}

/** `git commit` holds the lock while its hooks run, and changes no file; a crashed git leaves it for good. */
export function isGitAtWork(gitDir: string): boolean {
  const lock = statSync(join(gitDir, "index.lock"), { throwIfNoEntry: false });
  return lock?.size === 0 && Math.abs(Date.now() - lock.mtimeMs) < 30_000;
}
