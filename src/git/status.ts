import { accessSync, type BigIntStats, constants, lstatSync } from "node:fs";
import { hasCode } from "../errors.ts";
import { DELETED } from "./edit-tree.ts";
import type { Git } from "./run.ts";

/** A file that differs from HEAD. */
export interface Dirty {
  /** The bytes of its name, as latin1. */
  readonly name: string;
  /** HEAD does not have it. */
  readonly isNew: boolean;
  /** The id of its content in HEAD. */
  readonly committed?: string | undefined;
  /** What the index holds for it. */
  readonly indexed?: { readonly mode: string; readonly id: string } | undefined;
  /** The mode that git would give it. Unknown for an untracked file. */
  readonly mode?: string | undefined;
  /** The index holds it as it is on disk. */
  readonly isStaged: boolean;
  /** Undefined if it was deleted, and null if it cannot be read. */
  readonly stats: BigIntStats | undefined | null;
}

export interface Status {
  /** Null before the first commit. */
  readonly head: string | null;
  readonly branch: string | null;
  readonly files: Dirty[];
  /** Folders whose untracked files were left out for their number, each ending in a slash. The top is "". */
  readonly leftOut: string[];
}

/** More than this is a build or dependency folder that nobody has ignored yet. */
export const MAX_NEW_FILES = 5000;

/** For changed, unmerged and untracked files. */
const FIELDS_BEFORE_NAME: Record<string, number> = { 1: 8, u: 10, "?": 1 };

const STATUS = [
  // Threads make a scan no cheaper, and hide its cost from the clock by which scans are paced.
  ...["-c", "core.preloadIndex=false", "-c", "index.threads=1"],
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"],
  // Git would write to the submodules' indexes, so they are scanned apart.
  "--ignore-submodules=dirty",
];

export function isKhalaFile(path: string): boolean {
  return /(^|\/)\.khala\//.test(path);
}

export function pathOf(checkout: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(`${checkout}/`), Buffer.from(name, "latin1")]);
}

/** Of the whole checkout, or else of `paths` only. */
export async function readStatus(git: Git, checkout: string, paths: readonly string[] = []): Promise<Status> {
  const records = (await git([...STATUS, "--", ...paths], { encoding: "latin1" })).split("\0");
  const head = /^# branch\.oid (\w+)$/.exec(records[0] ?? "")?.[1] ?? null;
  const branch = /^# branch\.head (?!\(detached\)$)(.+)$/.exec(records[1] ?? "")?.[1];
  const entries = records.flatMap((record) => {
    const fields = record.split(" ");
    const name = fields.slice(FIELDS_BEFORE_NAME[fields[0] ?? ""] ?? fields.length).join(" ");
    // A name that ends in a slash is a repository or a worktree inside this one.
    return name && !name.endsWith("/") && !isKhalaFile(name) ? [{ fields, name, isUntracked: fields[0] === "?" }] : [];
  });
  const leftOut = crowdedFolders(entries.filter(({ isUntracked }) => isUntracked).map(({ name }) => name));
  // After `git rm --cached` a file is listed twice, and the later record tells what is on disk.
  const files = new Map<string, Dirty>();
  for (const { fields, name, isUntracked } of entries) {
    if (isUntracked && leftOut.some((folder) => name.startsWith(folder))) continue;
    const [, state = "", , headMode, mode = DELETED, diskMode, headId, id = ""] = fields[0] === "1" ? fields : [];
    files.set(name, {
      name,
      isNew: isUntracked || headMode === DELETED,
      committed: headMode === DELETED ? undefined : headId,
      indexed: mode === DELETED ? undefined : { mode, id },
      mode: diskMode,
      isStaged: state.endsWith("."),
      stats: diskMode === DELETED ? undefined : statIfReadable(pathOf(checkout, name)),
    });
  }
  return {
    head,
    branch: branch ? Buffer.from(branch, "latin1").toString() : null,
    files: [...files.values()],
    leftOut,
  };
}

/** The deepest folders that hold the bulk of the files, until few enough are left. */
function crowdedFolders(names: readonly string[]): string[] {
  if (names.length <= MAX_NEW_FILES) return [];
  const counts = new Map([["", names.length]]);
  for (const name of names) {
    for (const { index } of name.matchAll(/\//g)) {
      const folder = name.slice(0, index + 1);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  }
  const crowded = [...counts].filter(([, count]) => count >= names.length / 3).map(([folder]) => folder);
  const [deepest = ""] = crowded.sort((a, b) => b.length - a.length);
  return [deepest, ...crowdedFolders(names.filter((name) => !name.startsWith(deepest)))];
}

function statIfReadable(path: Buffer): Dirty["stats"] {
  try {
    const stats = lstatSync(path, { bigint: true });
    if (stats.isFile()) accessSync(path, constants.R_OK);
    return stats;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    if (hasCode(error, "EACCES", "EPERM", "EBUSY")) return null;
    throw error;
  }
}

/** Exact to the nanosecond, and fit to be part of a file name. */
export function versionOf(stats: BigIntStats | undefined): string {
  return stats ? `${stats.ino}-${stats.size}-${stats.mtimeNs}-${stats.ctimeNs}` : "none";
}
