import { execFile } from "node:child_process";
import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { hasCode, KhalaError } from "../errors.ts";
import { GITLINK } from "./edit-tree.ts";
import {
  BYTES,
  entriesAt,
  onIndex,
  parseStages,
  recordsOf,
  type Stages,
  setEntries,
  type TreeEntry,
} from "./objects.ts";
import { type Git, gitIn } from "./run.ts";
import type { Scratch } from "./scratch.ts";
import { pathOf } from "./status.ts";
import type { Merge } from "./three-way.ts";

// The one place where Khala changes a real checkout and its index, for `khala merge`.

/** Runs `git merge` with the user's own settings, drivers and environment. Throws git's words if it refuses. */
function gitMerge(checkout: string, args: string[], hasStarted = (): boolean => false): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile("git", ["merge", ...args], { cwd: checkout, maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      if (!error || (error.code === 1 && hasStarted())) resolve();
      else reject(new KhalaError("unavailable", `git did not merge: ${(stderr || stdout || error.message).trim()}`));
    });
  });
}

/** Stops before the commit, even where git could fast-forward, so that `git merge --abort` always undoes it. */
export function startMerge(checkout: string, gitDir: string, ref: string): Promise<void> {
  const args = ["--no-ff", "--no-commit", "--no-squash", "--no-rerere-autoupdate", "--end-of-options", ref];
  return gitMerge(checkout, args, () => existsSync(join(gitDir, "MERGE_HEAD")));
}

export function abortMerge(checkout: string): Promise<void> {
  return gitMerge(checkout, ["--abort"]);
}

/** What goes into the index at a path, and what into the working tree. They differ where a conflict remains. */
export interface Staging {
  readonly index: TreeEntry | Stages<TreeEntry> | null;
  readonly file: TreeEntry | null;
}

/** A checkout in which git has stopped before a commit. Paths are latin1. */
export class StoppedMerge {
  readonly git: Git;
  readonly #checkout: string;
  readonly #index: ReturnType<typeof parseStages>;

  private constructor(checkout: string, index: ReturnType<typeof parseStages>) {
    this.git = gitIn(checkout);
    this.#checkout = checkout;
    this.#index = index;
  }

  static async read(checkout: string): Promise<StoppedMerge> {
    const records = recordsOf(await gitIn(checkout)(["ls-files", "--stage", "-z"], BYTES));
    return new StoppedMerge(checkout, parseStages(records));
  }

  get unmerged(): Merge["unmerged"] {
    return this.#index.unmerged;
  }

  async asMerge(scratch: Scratch): Promise<Merge> {
    const ours = (await this.git(["rev-parse", "HEAD^{tree}"])).trim();
    const tree = await scratch.withIndex(async (index) => {
      const git = onIndex(scratch.git, index);
      await setEntries(scratch, git, this.#index.merged);
      return (await git(["write-tree", "--missing-ok"])).trim();
    });
    return { ours, tree, unmerged: this.unmerged };
  }

  /**
   * The paths at which staging would overwrite something that git does not have. With `isFresh`, git wrote the
   * conflicted files a moment ago, so they hold nobody's edits.
   */
  async obstacles(scratch: Scratch, staging: ReadonlyMap<string, Staging>, isFresh: boolean): Promise<string[]> {
    const paths = [...staging.keys()];
    const isFile = (path: string): boolean => this.#stat(path)?.isDirectory() === false;
    const isTracked = (path: string): boolean => this.#index.merged.has(path) || this.unmerged.has(path);
    const onDisk = await scratch.withIndex(async (index) => {
      const git = scratch.inCheckout(this.#checkout, { GIT_INDEX_FILE: index });
      // Whether git converts line ends depends on what the index had.
      await setEntries(scratch, git, new Map(paths.map((path) => [path, this.#knownEntry(path)])));
      const input = paths.flatMap((path) => (isFile(path) ? `${path}\0` : [])).join("");
      await git(["update-index", "--add", "--replace", "-z", "--stdin"], { ...BYTES, input });
      return parseStages(recordsOf(await git(["ls-files", "--stage", "-z"], BYTES))).merged;
    });
    // Git keeps the files as it left them, markers included.
    const written = (await this.git(["rev-parse", "-q", "--verify", "AUTO_MERGE"], { mayDiffer: true })).trim();
    const asWritten = written ? await entriesAt(this.git, written, paths) : new Map<string, TreeEntry>();
    const isRemoved = (path: string): boolean => staging.get(path)?.file === null;
    return paths.filter((path) => {
      const { file } = staging.get(path) as Staging;
      if (!isFile(path)) return file !== null && file.mode !== GITLINK && this.#isBlocked(path, isRemoved);
      const id = onDisk.get(path)?.id;
      if (id === file?.id) return false;
      if (this.unmerged.has(path)) return !isFresh && id !== asWritten.get(path)?.id;
      return !isTracked(path) || id !== this.#index.merged.get(path)?.id;
    });
  }

  /** Files come first. If this is killed halfway, the index still has the conflicts, and git refuses to commit. */
  async stage(scratch: Scratch, staging: ReadonlyMap<string, Staging>): Promise<void> {
    const column = <Key extends keyof Staging>(key: Key): Map<string, Staging[Key]> =>
      new Map([...staging].map(([path, each]) => [path, each[key]]));
    for (const [path, { file }] of staging) if (!file) this.#remove(path);
    await scratch.withIndex(async (index) => {
      await setEntries(scratch, onIndex(this.git, index), column("file"));
      await onIndex(this.git, index)(["checkout-index", "--all", "--force"]);
    });
    await setEntries(scratch, this.git, column("index"));
    await this.git(["update-index", "-q", "--unmerged", "--refresh"], { mayDiffer: true });
  }

  #knownEntry(path: string): TreeEntry | null {
    return this.#index.merged.get(path) ?? this.unmerged.get(path)?.[1] ?? null;
  }

  #stat(path: string): ReturnType<typeof lstatSync> {
    try {
      return lstatSync(pathOf(this.#checkout, path), { throwIfNoEntry: false });
    } catch (error) {
      if (hasCode(error, "ENOTDIR")) return undefined;
      throw error;
    }
  }

  /** Whether a file that stays has the name of one of the path's folders, or lies in a folder of the path's name. */
  #isBlocked(path: string, isRemoved: (path: string) => boolean): boolean {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      if (this.#stat(folder)?.isDirectory() === false) return !isRemoved(folder);
    }
    const holdsFile = (each: string): boolean =>
      this.#stat(each)?.isDirectory()
        ? readdirSync(pathOf(this.#checkout, each), "latin1").some((name) => holdsFile(`${each}/${name}`))
        : !isRemoved(each);
    return this.#stat(path) !== undefined && holdsFile(path);
  }

  #remove(path: string): void {
    if (this.#stat(path)?.isDirectory() !== false) return;
    rmSync(pathOf(this.#checkout, path));
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      if (readdirSync(pathOf(this.#checkout, folder)).length > 0) return;
      rmdirSync(pathOf(this.#checkout, folder));
    }
  }
}
