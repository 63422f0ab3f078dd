import { accessSync, type BigIntStats, constants, lstatSync } from "node:fs";
import type { Git } from "./run.ts";

/** A file that differs from HEAD. */
export interface Dirty {
  /** The bytes of its name, as latin1. */
  readonly name: string;
  readonly isNew: boolean;
  /** The index holds it as it is on disk. */
  readonly isStaged: boolean;
  /** Undefined if it was deleted. */
  readonly stats: BigIntStats | undefined;
}

export interface Status {
  /** Null before the first commit. */
  readonly head: string | null;
  readonly files: Dirty[];
  /** Whether new files were left out for their number. */
  readonly overflows: boolean;
  /** Equal for two readings between which nothing changed. */
  readonly fingerprint: string;
}

/** More than this is a build or dependency folder that nobody has ignored yet. */
export const MAX_NEW_FILES = 5000;

/** For changed, unmerged and new files. */
const FIELDS_BEFORE_NAME: Record<string, number> = { 1: 8, u: 10, "?": 1 };

export function isKhalaFile(path: string): boolean {
  return /(^|\/)\.khala\//.test(path);
}

export function pathOf(checkout: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(`${checkout}/`), Buffer.from(name, "latin1")]);
}

/** `git` must run on a copy of the index: it is let write there, so that it need not read unchanged files again. */
export async function readStatus(git: Git, checkout: string): Promise<Status> {
  const args = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
  const options = { encoding: "latin1", env: { GIT_OPTIONAL_LOCKS: "1" } } as const;
  const records = (await git([...args, "--ignore-submodules=dirty"], options)).split("\0");
  const head = /^# branch\.oid (\w+)$/.exec(records[0] ?? "")?.[1] ?? null;
  const entries = records.flatMap((record) => {
    const fields = record.split(" ");
    const state = fields[0] === "1" ? (fields[1] ?? "") : (fields[0] ?? "");
    const name = fields.slice(FIELDS_BEFORE_NAME[fields[0] ?? ""] ?? fields.length).join(" ");
    // A name that ends in a slash is a repository or a worktree inside this one.
    return name && !name.endsWith("/") && !isKhalaFile(name) ? [{ record, state, name }] : [];
  });
  const overflows = entries.filter(({ state }) => state === "?").length > MAX_NEW_FILES;
  const files: Dirty[] = [];
  const stamps = [head];
  for (const { record, state, name } of entries) {
    const isNew = state === "?";
    if (isNew && overflows) continue;
    const stats = state.endsWith("D") ? undefined : statIfReadable(pathOf(checkout, name));
    if (stats === null) continue;
    files.push({ name, isNew, isStaged: state.endsWith("."), stats });
    stamps.push(record, versionOf(stats));
  }
  return { head, files, overflows, fingerprint: stamps.join("\0") };
}

/** Null for a file that cannot be read, which then counts as unchanged. */
function statIfReadable(path: Buffer): BigIntStats | undefined | null {
  try {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats?.isFile()) accessSync(path, constants.R_OK);
    return stats;
  } catch {
    return null;
  }
}

/** Exact to the nanosecond, and fit to be part of a file name. */
export function versionOf(stats: BigIntStats | undefined): string {
  return stats ? `${stats.ino}-${stats.size}-${stats.mtimeNs}-${stats.ctimeNs}` : "none";
}
