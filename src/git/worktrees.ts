import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText, stampOf, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { askGit } from "./run.ts";

/** A linked worktree, and where a writer by hand who does not know of the shared store would make one. */
export type Worktree = Pick<Place, "checkout" | "store" | "git">;

/** `git worktree move` changes nothing that one stat would show. */
const RELIST_MS = 2000;

const lists = new Map<string, { stamp: string; until: number; worktrees: Worktree[] }>();

/** The linked worktrees that hold a `.khala` folder of their own. A link to the shared one is not such a folder. */
export function worktreesWithStore({ git, root, store }: Place): Worktree[] {
  if (!git || store !== join(root, ".khala")) return [];
  const folder = join(git.common, "worktrees");
  const stamp = stampOf(statOf(folder));
  if (!stamp) return [];
  let list = lists.get(folder);
  if (list?.stamp !== stamp || Date.now() > list.until) {
    const worktrees = readdirSync(folder).flatMap((name) => {
      const pointer = readText(join(folder, name, "gitdir"))?.trim();
      if (!pointer) return [];
      const checkout = dirname(resolve(folder, name, pointer));
      return { checkout, store: join(checkout, ".khala"), git: { folder: join(folder, name), common: git.common } };
    });
    list = { stamp, until: Date.now() + RELIST_MS, worktrees };
    lists.set(folder, list);
  }
  return list.worktrees.filter((worktree) => worktree.store !== store && statOf(worktree.store)?.isDirectory());
}

/** Whether git tracks this file of the checkout's `.khala`. Undefined if git cannot say. */
export function isTracked(checkout: string, name: string): boolean | undefined {
  return askGit(checkout, ["ls-files", "-z", "--", ".khala"])
    ?.split("\0")
    .some((path) => path === ".khala" || path === `.khala/${name}`);
}
