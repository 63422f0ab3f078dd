import { type Change, PATCH, type Patches, parseChanges, parsePatches, RAW } from "./diffs.ts";
import { BYTES } from "./objects.ts";
import type { GitOptions } from "./run.ts";
import type { Scratch } from "./scratch.ts";
import { isKhalaFile } from "./status.ts";
import { unlessUnfetched } from "./unfetched.ts";

export function changesBetween(scratch: Scratch, from: string, to: string): Promise<Change[]> {
  return listChanges(scratch, from, to, []);
}

export function renamesBetween(scratch: Scratch, from: string, to: string): Promise<Change[]> {
  return listChanges(scratch, from, to, ["--diff-filter=R"]);
}

async function listChanges(scratch: Scratch, from: string, to: string, filter: string[]): Promise<Change[]> {
  if (from === to) return [];
  return scratch.stored(["changes", from, to, ...filter], () => diffTrees(scratch, [...filter, from, to]));
}

/** With paths as latin1, so that they can go back to git whatever their encoding. */
export function byteChangesBetween(scratch: Scratch, from: string, to: string): Promise<Change[]> {
  return diffTrees(scratch, [from, to], BYTES);
}

/** A moved file counts as one deleted and one added. Paths are latin1. */
export async function changesWithoutRenames(scratch: Scratch, from: string, to: string): Promise<Change[]> {
  return parseChanges(await scratch.git(["diff-tree", "--no-renames", ...RAW, from, to], BYTES));
}

async function diffTrees(scratch: Scratch, args: string[], options?: GitOptions): Promise<Change[]> {
  const diff = (renames: string): Promise<string> => scratch.git(["diff-tree", renames, ...RAW, ...args], options);
  // To find a file that was moved and also changed, git needs contents that a partial clone may lack.
  const raw = await unlessUnfetched(scratch, diff("-M"), () => diff("-M100%"));
  return parseChanges(raw).filter(({ path }) => !isKhalaFile(path));
}

/** The whole diff as people read it. */
export function unifiedDiff(scratch: Scratch, from: string, to: string): Promise<string> {
  const format = ["-r", "-p", "-M", "--histogram", "--no-ext-diff", "--no-textconv"];
  return scratch.git(["-c", "core.quotePath=false", "diff-tree", ...format, from, to]);
}

/** The patches of these files at least. */
export async function patchesBetween(scratch: Scratch, from: string, to: string, paths: string[]): Promise<Patches> {
  if (from === to || paths.length === 0) return new Map();
  // Windows allows a command line 32,000 characters.
  const only = paths.join(" ").length < 20_000 && !paths.join().includes("\ufffd") ? new Set(paths) : [];
  return parsePatches(await scratch.git(["diff-tree", "-M", ...PATCH, from, to, "--", ...only]));
}
