import { join } from "node:path";
import { KhalaError } from "../errors.ts";
import { statOf } from "../store/files.ts";
import { checkIgnore } from "./check-ignore.ts";
import { linesOf, runGit } from "./run.ts";
import { isKhalaFile } from "./status.ts";

// What a hook asks of a checkout while the tool call waits. Paths in answers are from the checkout's top.

/** A file that differs from HEAD, or that git does not track. */
export interface WorkingFile {
  readonly path: string;
  readonly isUntracked: boolean;
  /** The index differs from HEAD. */
  readonly isStaged: boolean;
  /** The disk differs from the index. */
  readonly isUnstaged: boolean;
}

/** Hosts give a hook 15 s. */
const TIMEOUT_MS = 5000;
/** Git tries each on each file, and Windows allows a command line 32,000 characters. */
const MOST_PATHSPECS = 100;

/** Git's output. Throws if it fails, since a caller must not take that for "nothing". */
export function requireGit(cwd: string, args: readonly string[], options: Parameters<typeof runGit>[2] = {}): string {
  const { output, failure } = runGit(cwd, args, { timeout: TIMEOUT_MS, ...options });
  if (output === undefined) throw new KhalaError("unavailable", `git failed in ${cwd}: ${failure}`);
  return output;
}

/** Those that match `pathspecs` as git reads them in `cwd`, or all of the checkout's. */
export function workingFiles(cwd: string, pathspecs: readonly string[] = []): WorkingFile[] {
  const status = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all"];
  return requireGit(cwd, ["--no-literal-pathspecs", ...status, "--", ...pathspecs])
    .split("\0")
    .map((record) => ({
      path: record.slice(3).normalize(),
      isUntracked: record[0] === "?",
      isStaged: !/^[ ?]/.test(record),
      isUnstaged: !/^.[ ?]/.test(record),
    }))
    .filter(({ path }) => path !== "" && !path.endsWith("/") && !isKhalaFile(path));
}

/** Khala composes the accents in paths, whereas Linux and Windows keep a name that came from macOS as it was. */
export function asOnDisk(checkout: string, path: string): string {
  const decomposed = path.normalize("NFD");
  const isOther = decomposed !== path && !statOf(join(checkout, path)) && statOf(join(checkout, decomposed));
  return isOther ? decomposed : path;
}

/** For these paths, or for the whole checkout if they are too many. */
export function literalPathspecs(paths: readonly string[]): string[] {
  return paths.length <= MOST_PATHSPECS ? paths.map((path) => `:(literal)${path}`) : [];
}

/** By path. It may hold others too. */
export function workingFilesAt(checkout: string, paths: readonly string[]): Map<string, WorkingFile> {
  return new Map(workingFiles(checkout, literalPathspecs(paths)).map((file) => [file.path, file]));
}

/** The files and folders that `git clean` with these arguments would remove, from `cwd`. */
export function cleanTargets(cwd: string, args: readonly string[]): string[] {
  const { output } = runGit(cwd, ["--no-literal-pathspecs", "clean", "--dry-run", ...args], { timeout: TIMEOUT_MS });
  return linesOf(output).flatMap((line) => /^Would remove (.+)/.exec(line)?.slice(1).map(unquote) ?? []);
}

/** `git clean` has no -z, and quotes unusual names as C does. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : ({ n: "\n", t: "\t" }[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

export function isRevision(cwd: string, word: string): boolean {
  return runGit(cwd, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${word}^{tree}`]).output !== undefined;
}

export function aliasOf(cwd: string, name: string): string | undefined {
  return runGit(cwd, ["config", "--get", `alias.${name}`]).output?.trim();
}

/** The files that differ between a commit and HEAD. Empty if git no longer has the commit. */
export function committedSince(checkout: string, commit: string | null): Set<string> {
  const args = commit ? ["diff-tree", commit, "HEAD"] : ["ls-tree", "HEAD"];
  const { output = "" } = runGit(checkout, args.toSpliced(1, 0, "-r", "-z", "--name-only"));
  return new Set(output.normalize().split("\0"));
}

/** Those of the paths that an ignore rule matches, whether or not they are tracked. Throws if git fails. */
export function ignoredAmong(checkout: string, paths: readonly string[]): Set<string> {
  return checkIgnore(paths, (args, options) => requireGit(checkout, args, options));
}

/** The contents of blobs, each named by its id or as `commit:path`, as latin1. Those that do not exist are left out. */
export function readBlobs(cwd: string, names: readonly string[]): Map<string, string> {
  const asked = [...new Set(names)].filter((name) => !name.includes("\n"));
  const contents = new Map<string, string>();
  if (asked.length === 0) return contents;
  const input = Buffer.from(`${asked.join("\n")}\n`).toString("latin1");
  const output = requireGit(cwd, ["cat-file", "--batch"], { input, encoding: "latin1" });
  let at = 0;
  for (const name of asked) {
    const start = output.indexOf("\n", at) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n/.exec(output.slice(at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    if (type === "blob") contents.set(name, output.slice(start, at - 1));
  }
  return contents;
}

/** The blobs that each path has had in the commits which any branch gained since `time`, also after a rename. */
export function committedBlobs(cwd: string, time: number, tips: readonly string[]): Map<string, string[]> {
  const range = ["--branches", "--remotes", "--tags", ...tips, `--max-age=${Math.floor(time / 1000) - 1}`];
  const log = requireGit(cwd, ["log", "-200", "--format=", "--raw", "-z", "-M", "--no-abbrev", ...range, "--"]);
  const blobs = new Map<string, string[]>();
  for (const [, id = "", path = ""] of log.matchAll(/:\d+ \d+ \w+ (\w+) [A-Z]\d*\0([^\0]+)/g)) {
    blobs.set(path, [...(blobs.get(path) ?? []), id]);
  }
  return blobs;
}
