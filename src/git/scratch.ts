import { hash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { hasCode, KhalaError } from "../errors.ts";
import { namesIn, randomToken, readJson, renameOver, stampOf, statOf } from "../store/files.ts";
import { DAY_MS } from "../text/duration.ts";
import { fetchedStamp } from "./fetched.ts";
import { locate } from "./locate.ts";
import { type Git, type GitOptions, gitIn } from "./run.ts";

const MAX_MEMOS = 5000;
const MIRROR_KEPT_MS = DAY_MS;
/** No git that Khala starts runs this long, so whatever it wrote before then is finished with. */
const IN_USE_MS = 5 * 60_000;
const STORED = "results";
/** Rewritten whenever objects are removed, which ends every process's memos. */
const SWEPT = "swept";

/** A partial clone would otherwise fetch what it lacks. */
const OFFLINE = { GIT_ALLOW_PROTOCOL: "none" };
const OWN_SETTINGS = {
  ...{ GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_COUNT: "0", GIT_CONFIG_PARAMETERS: "" },
  ...{ GIT_AUTHOR_NAME: "khala", GIT_AUTHOR_EMAIL: "khala", GIT_AUTHOR_DATE: "@1 +0000" },
  ...{ GIT_COMMITTER_NAME: "khala", GIT_COMMITTER_EMAIL: "khala", GIT_COMMITTER_DATE: "@1 +0000" },
};

interface Repository {
  readonly commonDir: string;
  /** The hash function of object ids. */
  readonly format: string;
  /** A partial clone lacks the content of files that were never checked out. */
  readonly isPartial: boolean;
}

export function scratchFolder(home: string): string {
  return join(home, "scratch");
}

/**
 * A bare repository of Khala's own, which borrows the project's objects and takes all new ones. It holds copies of
 * uncommitted files, so only its owner can open it. Nothing in it lasts: see `sweep`.
 */
export class Scratch implements Repository {
  readonly dir: string;
  readonly commonDir: string;
  readonly format: string;
  readonly isPartial: boolean;
  /** Any result may rest on what a clone lacked, so each holds only for as long as this stays the same. */
  readonly fetched: string;
  /** Runs in the scratch repository, out of reach of the project's settings, merge drivers and hooks. */
  readonly git: Git;
  /** Runs on the project's refs. */
  readonly projectGit: Git;
  readonly #memos = new Map<string, Promise<unknown>>();
  readonly #borrowed: GitOptions["env"];
  #sweptStamp: string;

  /** `borrowed` are further object folders, such as those of submodules. */
  constructor(dir: string, { commonDir, format, isPartial }: Repository, borrowed: readonly string[] = []) {
    this.dir = dir;
    this.commonDir = commonDir;
    this.format = format;
    this.isPartial = isPartial;
    this.fetched = fetchedStamp(commonDir, isPartial);
    this.#borrowed = {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.map((folder) => JSON.stringify(folder)).join(delimiter),
    };
    this.git = gitIn(dir, { GIT_DIR: dir, ...this.#borrowed, ...OWN_SETTINGS });
    this.projectGit = gitIn(commonDir, { GIT_DIR: commonDir, ...OFFLINE });
    this.#sweptStamp = stampOf(statOf(join(dir, SWEPT)));
  }

  /**
   * False once it was swept, removed or made again, after which objects that this instance remembers may be gone.
   * Also once the clone has fetched more, after which those that it went without may be there.
   */
  get isCurrent(): boolean {
    if (this.fetched !== fetchedStamp(this.commonDir, this.isPartial)) return false;
    return this.#sweptStamp !== "" && this.#sweptStamp === stampOf(statOf(join(this.dir, SWEPT)));
  }

  /** A shallow clone may lack the commits by which two branches are related. */
  get isShallow(): boolean {
    return existsSync(join(this.commonDir, "shallow"));
  }

  get sweptAt(): number {
    return statOf(join(this.dir, SWEPT))?.mtimeMs ?? 0;
  }

  borrowing(objectFolders: readonly string[]): Scratch {
    return new Scratch(this.dir, this, objectFolders);
  }

  /** Runs in a checkout, with its filters and ignore rules, but writing objects here. */
  inCheckout(checkout: string, env: GitOptions["env"] = {}): Git {
    const git = gitIn(checkout, {
      GIT_OBJECT_DIRECTORY: join(this.dir, "objects"),
      ...this.#borrowed,
      ...OFFLINE,
      ...env,
    });
    return async (args, options) => {
      // The filter of git LFS keeps a copy of each file that it is shown. Calls overlap, so each has its own folder.
      const copies = join(this.dir, `lfs-${randomToken()}`);
      try {
        return await git(["-c", `lfs.storage=${copies}`, ...args], options);
      } finally {
        rmSync(copies, { recursive: true, force: true });
      }
    };
  }

  /** For results that follow from object ids alone. */
  memo<T>(key: readonly string[], compute: () => Promise<T>): Promise<T> {
    const name = key.join(" ");
    const known = this.#memos.get(name) as Promise<T> | undefined;
    if (known) return known;
    if (this.#memos.size >= MAX_MEMOS) this.#memos.clear();
    const result = compute();
    this.#memos.set(name, result);
    // The caller gets the failure, and the next one tries again.
    result.catch(() => this.#memos.delete(name));
    return result;
  }

  /** The same for a result that is JSON, which other processes then need not compute again. */
  stored<T>(key: readonly string[], compute: () => Promise<T>): Promise<T> {
    return this.memo(key, () => this.onDisk(key, compute));
  }

  /** The same for a result that is too large to keep in memory. */
  async onDisk<T>(key: readonly string[], compute: () => Promise<T>): Promise<T> {
    const file = join(this.dir, STORED, digest(this.fetched + key.join(" ")));
    const known = readJson<{ result: T }>(file);
    if (known) return known.result;
    const result = await compute();
    this.save(file, { result });
    return result;
  }

  commit(tree: string, parent?: string): Promise<string> {
    const args = ["commit-tree", "-m", "", tree, ...(parent ? ["-p", parent] : [])];
    return this.stored(args, async () => (await this.git(args)).trim());
  }

  /** Replaces a file whole, by way of this folder, which it does not bring back once that was removed. */
  save(file: string, value: object): void {
    const draft = join(this.dir, `draft-${randomToken()}`);
    try {
      writeFileSync(draft, JSON.stringify(value));
      renameOver(draft, file);
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
  }

  async withIndex<T>(use: (index: string) => Promise<T>): Promise<T> {
    const folder = mkdtempSync(join(this.dir, "index-"));
    try {
      return await use(join(folder, "index"));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  removeObject(id: string): void {
    rmSync(join(this.dir, "objects", id.slice(0, 2), id.slice(2)), { force: true });
  }

  /**
   * Removes all results, and every object but the `kept` ones. `git prune` would first walk the project's objects.
   * What is new stays too: a process that was suspended may have lost the checks' lock and still be at work.
   */
  sweep(kept: ReadonlySet<string>): void {
    markSwept(this.dir);
    this.#sweptStamp = stampOf(statOf(join(this.dir, SWEPT)));
    this.#memos.clear();
    const objects = join(this.dir, "objects");
    for (const start of namesIn(objects).filter((name) => name.length === 2)) {
      const unwanted = namesIn(join(objects, start)).filter((rest) => !kept.has(start + rest));
      for (const rest of unwanted) removeIfOlder(join(objects, start, rest), IN_USE_MS);
    }
    for (const name of namesIn(this.dir)) {
      if (name.startsWith("mirror-")) removeIfOlder(join(this.dir, name), MIRROR_KEPT_MS);
      // Left by a process that was killed, or by a git that failed.
      else if (/^(index-|draft-|lfs|fast_import_crash)/.test(name)) removeIfOlder(join(this.dir, name), IN_USE_MS);
    }
  }
}

function removeIfOlder(path: string, ms: number): void {
  if (Math.abs(Date.now() - (statOf(path)?.ctimeMs ?? 0)) > ms) rmSync(path, { recursive: true, force: true });
}

function markSwept(dir: string): void {
  const results = join(dir, STORED);
  if (!existsSync(results)) mkdirSync(results);
  // The folder stays, since another process may be saving into it.
  for (const name of namesIn(results)) rmSync(join(results, name), { force: true });
  writeFileSync(join(dir, SWEPT), randomToken());
}

/** `home` is the folder for all that is known about overlaps, and `checkout` any checkout of the project. */
export async function openScratch(home: string, checkout: string): Promise<Scratch> {
  const commonDir = locate(checkout).git?.common;
  if (!commonDir) throw new KhalaError("unavailable", `${checkout} is no longer in a git repository`);
  const git = gitIn(commonDir, { GIT_DIR: commonDir });
  const promisors = ["config", "--get-regexp", String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`];
  const [format, promisor] = await Promise.all([
    git(["rev-parse", "--show-object-format"]),
    git(promisors, { mayDiffer: true }),
  ]);
  const repository = { commonDir, format: format.trim(), isPartial: promisor !== "" };
  if (!existsSync(scratchFolder(home))) await create(home, repository);
  return new Scratch(scratchFolder(home), repository);
}

/** Returns its version. */
export async function requireRecentGit(git: Git): Promise<string> {
  const [version = "", major, minor] = /(\d+)\.(\d+)/.exec(await git(["version"])) ?? [];
  if (Number(major) === 2 && Number(minor) < 39) {
    throw new KhalaError("unavailable", `git ${version} cannot merge without a checkout. Install git 2.39 or later.`);
  }
  return version;
}

async function create(home: string, { commonDir, format }: Repository): Promise<void> {
  await requireRecentGit(gitIn(commonDir));
  try {
    // Not recursive: a project that was deleted must not come back as an empty shell.
    mkdirSync(home, { mode: 0o700 });
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
  // KHALA_DIR can put this folder inside a checkout, where it would take snapshots of itself.
  writeFileSync(join(home, ".gitignore"), "*\n");
  // Earlier releases started a new repository each hour.
  for (const name of namesIn(home)) {
    if (name.startsWith("scratch-")) rmSync(join(home, name), { recursive: true, force: true });
  }
  const dir = scratchFolder(home);
  const draft = mkdtempSync(join(home, "new-"));
  try {
    await gitIn(draft)(["init", "-q", "--bare", "--template=", `--object-format=${format}`]);
    // Relative, so that it holds wherever a container mounts the project.
    const objects = relative(join(dir, "objects"), join(commonDir, "objects"));
    writeFileSync(join(draft, "objects/info/alternates"), `${objects}\n`);
    markSwept(draft);
    renameSync(draft, dir);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(dir)) throw error;
  }
}

export function digest(content: string | Buffer, algorithm = "sha1"): string {
  return hash(algorithm, content);
}
