import { existsSync } from "node:fs";
import { join } from "node:path";
import { stampOf, statOf } from "../store/files.ts";
import { pathBelow } from "../store/paths.ts";
import { GITLINK } from "./edit-tree.ts";
import type { Scratch } from "./scratch.ts";

/** The submodules that are checked out directly in this checkout. */
export async function submodulePaths(scratch: Scratch, checkout: string): Promise<string[]> {
  const file = join(checkout, ".gitmodules");
  const stat = statOf(file);
  if (!stat?.isFile()) return [];
  const args = ["config", "-z", "--file", file, "--get-regexp", String.raw`^submodule\..*\.path$`];
  const settings = await scratch.stored([...args, stampOf(stat)], () => scratch.git(args, { mayDiffer: true }));
  // The file comes with a clone, so it may name any folder.
  return Array.from(settings.matchAll(/\n([^\0]+)/g), ([, path = ""]) => join(checkout, path)).flatMap((folder) =>
    statOf(folder)?.isDirectory() && existsSync(join(folder, ".git")) ? (pathBelow(checkout, folder) ?? []) : [],
  );
}

/** The commit at which a tree has the submodule. */
export function submoduleCommit(scratch: Scratch, tree: string, path: string): Promise<string | undefined> {
  const args = ["ls-tree", tree, "--", path];
  return scratch.stored(args, async () => new RegExp(`^${GITLINK} commit (\\w+)`).exec(await scratch.git(args))?.[1]);
}
