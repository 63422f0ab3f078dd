import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { type Change, parseChanges, RAW } from "./diffs.ts";
import { BYTES, recordsOf } from "./objects.ts";
import { type Git, gitIn } from "./run.ts";
import type { Scratch } from "./scratch.ts";

/** The user's settings that would make git leave files out, or act on submodules. */
const WHOLE_TREE = [
  "core.sparseCheckout=false",
  "core.ignoreStat=false",
  "index.sparse=false",
  "submodule.recurse=false",
];

/** Gives `to` its own copy of all that `tree` has and the project's commit `head` has not. */
export async function copyObjects(from: Scratch, to: Scratch, tree: string, head: string): Promise<void> {
  const args = ["pack-objects", "-q", "--revs", "--window=0", "--missing=allow-any", join(to.dir, "objects/pack/pack")];
  await from.git(args, { input: `${tree}\n^${head}^{tree}\n` });
}

/** The folders of a tree that have a file of this name. The top is ".". */
export async function foldersWith(git: Git, tree: string, name: string): Promise<string[]> {
  const paths = recordsOf(await git(["ls-tree", "-r", "-z", "--name-only", tree]));
  return paths.filter((path) => posix.basename(path) === name).map((path) => posix.dirname(path));
}

/** A folder with a tree's files in it, written and read back with the filters and ignore rules of a real checkout. */
export class DetachedTree {
  readonly #scratch: Scratch;
  readonly #folder: string;
  readonly #index: string;
  readonly #git: Git;

  /** `gitDir` is the real checkout's, and is only read. */
  constructor(scratch: Scratch, folder: string, gitDir: string) {
    this.#scratch = scratch;
    this.#folder = folder;
    this.#index = join(scratch.dir, "index");
    const places = { GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_OBJECT_DIRECTORY: join(scratch.dir, "objects") };
    const git = gitIn(folder, { ...places, GIT_INDEX_FILE: this.#index });
    this.#git = (args, options) => git([...WHOLE_TREE.flatMap((each) => ["-c", each]), ...args], options);
  }

  /** The folder becomes a repository too, so that git commands run in it stop there and show what was edited. */
  async write(tree: string): Promise<void> {
    const { dir, format } = this.#scratch;
    const ownGitDir = join(this.#folder, ".git");
    mkdirSync(this.#folder);
    await gitIn(this.#folder)(["init", "-q", "--template=", `--object-format=${format}`]);
    writeFileSync(join(ownGitDir, "objects/info/alternates"), `${join(dir, "objects")}\n`);
    // Git LFS does not have a version that was never staged, and then leaves its pointer in the place of the file.
    await this.#git(["-c", "lfs.skipdownloaderrors=true", "read-tree", "--reset", "-u", tree]);
    copyFileSync(this.#index, join(ownGitDir, "index"));
    await gitIn(ownGitDir, { GIT_DIR: ownGitDir })(["update-ref", "HEAD", await this.#scratch.commit(tree)]);
  }

  /** How the folder now differs from the tree that was written. Names are latin1. */
  async changesSince(tree: string): Promise<Change[]> {
    // Callers take turns, so a lock is one that a killed process left.
    rmSync(`${this.#index}.lock`, { force: true });
    await this.#git(["add", "--all"]);
    return parseChanges(
      await this.#git(["diff-index", "--cached", "-M", "--ignore-submodules=none", ...RAW, tree], BYTES),
    );
  }
}
