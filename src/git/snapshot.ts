import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { KhalaError } from "../errors.ts";
import { copyFiles, type Uncommitted } from "./copies.ts";
import { editTree, nameOf, pathOfName } from "./edit-tree.ts";
import { indexVersion, mirrorIndex } from "./index-mirror.ts";
import { locate } from "./locate.ts";
import { isGitAtWork, operationIn } from "./operations.ts";
import type { Scratch } from "./scratch.ts";
import { readStatus } from "./status.ts";
import { submodulePaths } from "./submodules.ts";
import { isBare } from "./worktrees.ts";

/** A checkout's files at one moment, as a tree in the scratch repository. */
export interface Snapshot {
  readonly head: string | null;
  readonly branch: string | null;
  /** The tree of `head` with `files` put in. */
  readonly tree: string;
  readonly files: readonly Uncommitted[];
  /** Folders whose untracked files were left out for their number. */
  readonly leftOut: readonly string[];
  /** Files that could not be read, and so count as unchanged. */
  readonly unreadable: readonly string[];
  readonly isMain: boolean;
  /** Those that are checked out. `objects` is where each keeps its commits. */
  readonly submodules: readonly (Snapshot & { readonly path: string; readonly objects: string })[];
}

export interface SnapshotOptions {
  /** Files that have not changed since this one are not read again. */
  readonly previous?: Snapshot | undefined;
  /** Only these have changed since `previous`. Far cheaper in a large checkout. */
  readonly paths?: readonly string[] | undefined;
  /** It will be scanned often enough to be worth a copy of its index. */
  readonly isBusy?: boolean | undefined;
}

/** Why a checkout cannot be read for now, although nothing is wrong with Khala or git. */
export class Unreadable extends KhalaError {
  constructor(reason: string) {
    super("unavailable", reason);
  }
}

export class GitIsBusy extends Unreadable {
  constructor() {
    super("git is busy there");
  }
}

const ATTEMPTS = 5;
/** Windows allows a command line 32,000 characters. */
const MAX_PATHS_LENGTH = 20_000;

/** Throws `Unreadable` where the checkout cannot be read for now. */
export async function takeSnapshot(
  scratch: Scratch,
  checkout: string,
  options: SnapshotOptions = {},
): Promise<Snapshot> {
  return snapshotOf(scratch, checkout, gitFolderOf(checkout), options);
}

function gitFolderOf(checkout: string): string {
  if (!existsSync(checkout)) throw new Unreadable("its folder is gone");
  const place = locate(checkout);
  // In the leftover folder of a worktree inside the main checkout, git would answer for the main checkout.
  if (place.checkout !== checkout || !place.git) throw new Unreadable("it is no longer a checkout");
  if (isBare(place)) throw new Unreadable("it is a bare repository, and no checkout");
  return place.git.folder;
}

async function snapshotOf(
  scratch: Scratch,
  checkout: string,
  gitDir: string,
  options: SnapshotOptions,
): Promise<Snapshot> {
  for (let attempt = 1; ; attempt++) {
    const operation = await operationIn(gitDir);
    const snapshot = operation ? undefined : await readCheckout(scratch, checkout, gitDir, options);
    if (snapshot) return snapshot;
    // An operation that has only just begun may be over in a moment.
    if (attempt === ATTEMPTS || (operation && !options.previous))
      throw operation ? new Unreadable(`a ${operation} is in progress`) : new GitIsBusy();
    await sleep(50 * attempt);
  }
}

/** Undefined if git changed the checkout meanwhile. */
async function readCheckout(
  scratch: Scratch,
  checkout: string,
  gitDir: string,
  { previous, paths: wanted, isBusy }: SnapshotOptions,
): Promise<Snapshot | undefined> {
  const paths = previous && wanted && canScanOnly(wanted, previous) ? wanted : undefined;
  const version = indexVersion(gitDir);
  const mirror = isBusy && { GIT_INDEX_FILE: await mirrorIndex(scratch, gitDir, version) };
  const git = scratch.inCheckout(checkout, mirror ? { ...mirror, GIT_OPTIONAL_LOCKS: paths ? "0" : "1" } : {});
  const { head, branch, ...status } = await readStatus(git, checkout, paths);
  if (paths && head !== previous?.head) return readCheckout(scratch, checkout, gitDir, { previous, isBusy });

  const isScanned = (path: string): boolean => !paths || paths.some((each) => `${path}/`.startsWith(`${each}/`));
  const readable = status.files.filter(({ stats }) => stats !== null);
  // Which lines are masked depends on HEAD.
  const reusable = previous?.files.filter(({ uncopied }) => uncopied !== "masked" || head === previous.head) ?? [];
  const files = [
    ...(previous?.files ?? []).filter(({ name }) => !isScanned(pathOfName(name))),
    ...(await copyFiles(scratch, checkout, readable, reusable)),
  ].sort((a, b) => (a.name < b.name ? -1 : 1));
  const isSame = head === previous?.head && contentOf(files) === contentOf(previous.files);
  const tree = isSame ? previous.tree : await editTree(scratch, head, files);
  if (!isSame) {
    // Halfway through a pull or a switch of branches, other people's commits look like uncommitted work.
    if (version !== indexVersion(gitDir) || isGitAtWork(gitDir)) return undefined;
    // Git moves HEAD last. A few files that were just edited are the session's own wherever it is.
    const headNow = paths
      ? head
      : (await git(["rev-parse", "-q", "--verify", "HEAD"], { mayDiffer: true })).trim() || null;
    if (headNow !== head) return undefined;
  }
  if (paths && previous) return { ...previous, branch, tree, files };
  return {
    ...{ head, branch, tree, files },
    leftOut: status.leftOut.map(pathOfName),
    unreadable: status.files.filter(({ stats }) => stats === null).map(({ name }) => pathOfName(name)),
    isMain: !existsSync(join(gitDir, "commondir")),
    submodules: await readSubmodules(scratch, checkout, previous),
  };
}

function canScanOnly(paths: readonly string[], { leftOut, submodules }: Snapshot): boolean {
  const apart = [...leftOut, ...submodules.map(({ path }) => `${path}/`)];
  // A host's paths are normalized, and a name that is not ASCII may be spelled otherwise on disk.
  const isPlain = (path: string): boolean => nameOf(path) === path && !apart.some((folder) => path.startsWith(folder));
  return paths.length > 0 && paths.join(" ").length < MAX_PATHS_LENGTH && paths.every(isPlain);
}

function contentOf(files: readonly Uncommitted[]): string {
  return files.map(({ mode, id, name }) => `${mode} ${id} ${name}`).join("\0");
}

async function readSubmodules(scratch: Scratch, checkout: string, last?: Snapshot): Promise<Snapshot["submodules"]> {
  const snapshots = [];
  for (const path of await submodulePaths(scratch, checkout)) {
    const { git } = locate(join(checkout, path));
    if (!git) continue;
    const objects = join(git.common, "objects");
    const previous = last?.submodules.find((each) => each.path === path);
    const snapshot = await snapshotOf(scratch.borrowing([objects]), join(checkout, path), git.folder, { previous });
    snapshots.push({ ...snapshot, path, objects });
  }
  return snapshots;
}

/** By path, those inside submodules too. */
export function uncommittedIn({ files, submodules }: Snapshot): Map<string, Uncommitted> {
  return new Map([
    ...files.map((file) => [pathOfName(file.name), file] as const),
    ...submodules.flatMap((inner) =>
      [...uncommittedIn(inner)].map(([path, file]) => [`${inner.path}/${path}`, file] as const),
    ),
  ]);
}

/** Writes its trees again after a sweep, which keeps only the files' contents. */
export async function restoreTrees(scratch: Scratch, { head, files, submodules }: Snapshot): Promise<void> {
  await editTree(scratch, head, files);
  for (const inner of submodules) await restoreTrees(scratch.borrowing([inner.objects]), inner);
}
