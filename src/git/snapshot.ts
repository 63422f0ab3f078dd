import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { copyFile, open, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, KhalaError } from "../errors.ts";
import { locate } from "./locate.ts";
import type { Git } from "./run.ts";
import { digest, type Scratch } from "./scratch.ts";
import { type Dirty, pathOf, readStatus, type Status, versionOf } from "./status.ts";

/** A checkout's files at one moment, as a tree in the scratch repository. */
export interface Snapshot {
  readonly head: string | null;
  readonly tree: string;
  readonly isMain: boolean;
  /** The files that differ from HEAD, each with the time of its last change in ms, or 0 if it was deleted. */
  readonly uncommitted: [path: string, changedAt: number][];
  readonly overflows: boolean;
  readonly fingerprint: string;
}

/** In these states the files are a mix of the session's work and other people's commits. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

const MAX_COPY_BYTES = 8 << 20;
const SECRET_NAME = /(^|\/)(\.env(\.[^/]*)?|\.npmrc|\.netrc|id_[a-z0-9]+|[^/]*\.(env|pem|key|p12|pfx))$/i;

/** Throws a KhalaError that says why, where the checkout cannot be read for now. */
export async function takeSnapshot(scratch: Scratch, checkout: string, previous?: Snapshot): Promise<Snapshot> {
  if (!existsSync(checkout)) throw new KhalaError("unavailable", "its folder is gone");
  const place = locate(checkout);
  // What is left of a worktree inside the main checkout would pass for that one.
  const gitDir = place.checkout === checkout && place.git?.folder;
  if (!gitDir) throw new KhalaError("unavailable", "it is no longer a checkout");
  for (let attempt = 1; attempt <= 5; attempt++) {
    const operation = Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitDir, file)));
    if (operation) throw new KhalaError("unavailable", `a ${operation[1]} is in progress`);
    const version = indexVersion(gitDir);
    const index = await mirrorIndex(scratch, gitDir, version);
    const git = scratch.inCheckout(checkout, index);
    const status = await readStatus(git, checkout);
    const fingerprint = digest(status.fingerprint);
    if (fingerprint === previous?.fingerprint && version === indexVersion(gitDir)) return previous;
    const tree = await writeTree(scratch, checkout, index, status);
    // Halfway through a pull or a switch of branches, other people's commits look like uncommitted work.
    const head = (await git(["rev-parse", "-q", "--verify", "HEAD"], { mayDiffer: true })).trim() || null;
    if (head === status.head && version === indexVersion(gitDir) && !isGitAtWork(gitDir)) {
      const uncommitted = status.files.map(({ name, stats }): [string, number] => [
        Buffer.from(name, "latin1").toString(),
        Number(stats?.ctimeMs ?? 0),
      ]);
      const isMain = !existsSync(join(gitDir, "commondir"));
      return { head, tree, isMain, uncommitted, overflows: status.overflows, fingerprint };
    }
    await sleep(50 * attempt);
  }
  throw new KhalaError("unavailable", "git is busy there");
}

function indexVersion(gitDir: string): string {
  return versionOf(statSync(join(gitDir, "index"), { bigint: true, throwIfNoEntry: false }));
}

/** `git commit` holds the lock while its hooks run, and changes no file; a crashed git leaves it for good. */
function isGitAtWork(gitDir: string): boolean {
  const lock = statSync(join(gitDir, "index.lock"), { throwIfNoEntry: false });
  return lock?.size === 0 && Date.now() - lock.mtimeMs < 30_000;
}

/** A copy of the user's index, kept until theirs changes. */
async function mirrorIndex(scratch: Scratch, gitDir: string, version: string): Promise<string> {
  const prefix = `mirror-${digest(gitDir)}-`;
  const mirror = join(scratch.dir, prefix + version);
  if (existsSync(mirror)) return mirror;
  for (const name of readdirSync(scratch.dir)) {
    if (name.startsWith(prefix) && !name.startsWith(prefix + version)) rmSync(join(scratch.dir, name), { force: true });
  }
  await scratch.withIndex(async (draft) => {
    if (await copyIndex(join(gitDir, "index"), draft)) renameSync(draft, mirror);
  });
  return mirror;
}

/** Git distrusts entries as young as the index file. A copy with a later time would hide their changes. */
async function copyIndex(from: string, to: string): Promise<boolean> {
  try {
    const { atime, mtimeMs } = await stat(from);
    await copyFile(from, to);
    await utimes(to, atime, Math.floor(mtimeMs / 1000));
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}

function writeTree(scratch: Scratch, checkout: string, mirror: string, { files }: Status): Promise<string> {
  return scratch.withIndex(async (index) => {
    await copyIndex(mirror, index);
    const git = scratch.inCheckout(checkout, index);
    const entries: string[] = [];
    const copied: string[] = [];
    const none = "0".repeat(digest("", scratch.format).length);
    for (const file of files.filter(({ isStaged }) => !isStaged)) {
      if (!file.stats) entries.push(`0 ${none}\t${file.name}`);
      else if (mayCopy(file)) copied.push(file.name);
      // An entry for a submodule needs no object behind it, and merges as a whole.
      else entries.push(`160000 ${digest(await sample(checkout, file), scratch.format)}\t${file.name}`);
    }
    await updateIndex(git, ["--index-info"], entries);
    await updateIndex(git, ["--remove", "--stdin"], copied);
    return (await git(["write-tree", "--missing-ok"])).trim();
  });
}

function mayCopy({ name, isNew, stats }: Dirty): boolean {
  return !stats?.isFile() || (stats.size <= MAX_COPY_BYTES && !(isNew && SECRET_NAME.test(name)));
}

/** The size and the first megabyte, which stand in for the content. */
async function sample(checkout: string, { name, stats }: Dirty): Promise<Buffer> {
  const file = await open(pathOf(checkout, name));
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(Number(stats?.size), 1 << 20)));
    return Buffer.concat([Buffer.from(`${stats?.size} `), buffer.subarray(0, bytesRead)]);
  } finally {
    await file.close();
  }
}

async function updateIndex(git: Git, mode: string[], records: string[]): Promise<void> {
  if (records.length === 0) return;
  const input = `${records.join("\0")}\0`;
  await git(["update-index", "--add", "--replace", "-z", ...mode], { input, encoding: "latin1" });
}
