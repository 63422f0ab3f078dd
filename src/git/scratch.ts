import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crypto } from "../builtins.ts";
import { hasCode, KhalaError } from "../errors.ts";
import { randomToken, renameOver, stampOf, statOf } from "../store/files.ts";
import { locate } from "./locate.ts";
import { type Git, gitIn } from "./run.ts";

const MAX_MEMOS = 500;
const HOUR = 3_600_000;

function thisHour(): number {
  return Math.floor(Date.now() / HOUR);
}

export function scratchFolder(home: string): string {
  return join(home, `scratch-${thisHour()}`);
}

/**
 * A bare repository of Khala's own, which borrows the project's objects and takes all new ones. It holds copies of
 * uncommitted files, so only its owner can open it, and each hour starts a new one.
 */
export class Scratch {
  readonly dir: string;
  readonly commonDir: string;
  /** The hash function of object ids. */
  readonly format: string;
  /** Runs in the scratch repository, out of reach of the project's settings, merge drivers and hooks. */
  readonly git: Git;
  /** Runs on the project's refs. */
  readonly project: Git;
  readonly #memos = new Map<string, Promise<unknown>>();

  constructor(dir: string, commonDir: string, format: string) {
    this.format = format;
    this.dir = dir;
    this.commonDir = commonDir;
    const author = { GIT_AUTHOR_NAME: "khala", GIT_AUTHOR_EMAIL: "khala", GIT_AUTHOR_DATE: "@1 +0000" };
    const committer = { GIT_COMMITTER_NAME: "khala", GIT_COMMITTER_EMAIL: "khala", GIT_COMMITTER_DATE: "@1 +0000" };
    const noSettings = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_COUNT: "0" };
    this.git = gitIn(dir, { GIT_DIR: dir, GIT_CONFIG_PARAMETERS: "", ...noSettings, ...author, ...committer });
    this.project = gitIn(commonDir, { GIT_DIR: commonDir });
  }

  /** Runs in a checkout, with its filters and ignore rules, but on another index and writing objects here. */
  inCheckout(checkout: string, index: string): Git {
    return gitIn(checkout, { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: join(this.dir, "objects") });
  }

  /** For results that follow from object ids alone. */
  memo<T>(key: readonly string[], compute: () => Promise<T>): Promise<T> {
    const name = key.join(" ");
    if (this.#memos.size > MAX_MEMOS) this.#memos.clear();
    const result = (this.#memos.get(name) as Promise<T> | undefined) ?? compute();
    this.#memos.set(name, result);
    result.catch(() => this.#memos.delete(name));
    return result;
  }

  commit(tree: string, parent?: string): Promise<string> {
    const args = ["commit-tree", "-m", "", tree, ...(parent ? ["-p", parent] : [])];
    return this.memo(args, async () => (await this.git(args)).trim());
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
}

let current: { scratch: Scratch; stamp: string } | undefined;

/** `home` is the folder for all that is known about overlaps, and `checkout` any checkout of the project. */
export async function openScratch(home: string, checkout: string): Promise<Scratch> {
  const dir = scratchFolder(home);
  // One that was removed and made again no longer has the objects that this process remembers.
  const stamp = (): string => stampOf(statOf(join(dir, "HEAD")));
  if (current?.scratch.dir === dir && current.stamp === stamp()) return current.scratch;
  const common = locate(checkout).git?.common;
  if (!common) throw new KhalaError("unavailable", `${checkout} is no longer in a git repository`);
  const format = (await gitIn(common, { GIT_DIR: common })(["rev-parse", "--show-object-format"])).trim();
  const scratch = new Scratch(dir, common, format);
  if (!existsSync(dir)) await create(scratch, home);
  // Another process may still be at work in the last hour's.
  for (const name of readdirSync(home)) {
    const age = Math.abs(thisHour() - Number(/^scratch-(\d+)/.exec(name)?.[1]));
    if (age > 1) rmSync(join(home, name), { recursive: true, force: true });
  }
  current = { scratch, stamp: stamp() };
  return scratch;
}

/** Returns its version. */
export async function requireRecentGit(git: Git): Promise<string> {
  const [version = "", major, minor] = /(\d+)\.(\d+)/.exec(await git(["version"])) ?? [];
  if (Number(major) === 2 && Number(minor) < 39) {
    throw new KhalaError("unavailable", `git ${version} cannot merge without a checkout. Install git 2.39 or later.`);
  }
  return version;
}

async function create({ dir, commonDir, format }: Scratch, home: string): Promise<void> {
  await requireRecentGit(gitIn(commonDir));
  try {
    // Not recursive: a project that was deleted must not come back as an empty shell.
    mkdirSync(home, { mode: 0o700 });
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
  // KHALA_DIR can put this folder inside a checkout, where it would take snapshots of itself.
  writeFileSync(join(home, ".gitignore"), "*\n");
  const draft = mkdtempSync(`${dir}-`);
  try {
    await gitIn(draft)(["init", "-q", "--bare", "--template=", `--object-format=${format}`]);
    writeFileSync(join(draft, "objects/info/alternates"), `${join(commonDir, "objects")}\n`);
    renameSync(draft, dir);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(dir)) throw error;
  }
}

export function digest(content: string | Buffer, algorithm = "sha1"): string {
  return crypto().hash(algorithm, content);
}
