import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Change, parseChanges, RAW } from "./diffs.ts";
import { BYTES } from "./objects.ts";
import { type Git, gitIn } from "./run.ts";
import { Scratch } from "./scratch.ts";
import { copyIndex } from "./snapshot.ts";

// Repositories and working trees of Khala's own, of which the project's git knows nothing.

/** The user's settings that would make git leave files out, or act on submodules. */
const WHOLE_TREE = ["core.sparseCheckout=false", "core.ignoreStat=false", "index.sparse=false", "submodule.recurse=false"];

async function init(dir: string, gitDir: string, format: string, borrowed: string): Promise<void> {
  mkdirSync(dir, { recursive: true });
  await gitIn(dir)(["init", "-q", ...(dir === gitDir ? ["--bare"] : []), "--template=", `--object-format=${format}`]);
  writeFileSync(join(gitDir, "objects/info/alternates"), `${join(borrowed, "objects")}\n`);
}

/** A new bare repository that borrows the project's objects. Unlike the hourly one, it stays until it is removed. */
export async function createScratch(dir: string, commonDir: string): Promise<Scratch> {
  const format = (await gitIn(commonDir, { GIT_DIR: commonDir })(["rev-parse", "--show-object-format"])).trim();
  await init(dir, dir, format, commonDir);
  return new Scratch(dir, commonDir, format);
}

/** Gives `to` its own copy of all that `tree` has and the project's commit `head` has not. */
export async function copyObjects(from: Scratch, to: Scratch, tree: string, head: string): Promise<void> {
  const args = ["pack-objects", "-q", "--revs", "--window=0", "--missing=allow-any", join(to.dir, "objects/pack/pack")];
  await from.git(args, { input: `${tree}\n^${head}^{tree}\n` });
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
    await init(this.#folder, ownGitDir, format, dir);
    await this.#git(["read-tree", "--reset", "-u", tree]);
    copyFileSync(this.#index, join(ownGitDir, "index"));
    await gitIn(ownGitDir, { GIT_DIR: ownGitDir })(["update-ref", "HEAD", await this.#scratch.commit(tree)]);
  }

  /** How the folder now differs from the tree that was written. Names are latin1. */
  changesSince(tree: string): Promise<Change[]> {
    return this.#scratch.withIndex(async (index) => {
      // Only a copy with the same time lets git see an edit made within the second of the writing.
      await copyIndex(this.#index, index);
      const env = { GIT_INDEX_FILE: index };
      await this.#git(["add", "--all"], { env });
      const compare = ["diff-index", "--cached", "-M", "--ignore-submodules=none", ...RAW, tree];
      return parseChanges(await this.#git(compare, { ...BYTES, env }));
    });
  }
}
