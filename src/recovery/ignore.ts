import { basename, dirname, join } from "node:path";
import { isTracked, type Worktree } from "../git/worktrees.ts";
import { stampOf, statOf } from "../store/files.ts";
import { ignoreFile, writeIgnoreFile } from "../store/place.ts";
import type { Project } from "../store/project.ts";

/** By store, the state of git's index when git was last asked about it and did not say "untracked". */
class AskedStores {
  readonly indexStamps = new Map<string, string>();
}

/** Whether git tracks either file of a `.khala` folder. Undefined if git cannot say. */
export function isStoreTracked({ insights, stream }: Project, store: string): boolean | undefined {
  const isFileTracked = (path: string): boolean | undefined => isTracked(dirname(store), basename(path));
  return isFileTracked(insights.path) || isFileTracked(stream.path);
}

/**
 * Gives a `.khala` folder that was made by hand its `.gitignore`, so that `git add -A` stages no hand-written secret.
 * A store that git already tracks is left alone, and so is a folder of another name, which may hold the user's files.
 */
export function keepOutOfGit(project: Project, { store, git }: Worktree): void {
  if (statOf(ignoreFile(store)) || basename(store) !== ".khala" || !statOf(store)?.isDirectory()) return;
  if (git) {
    const { indexStamps } = project.state(AskedStores);
    const stamp = stampOf(statOf(join(git.folder, "index")));
    if (indexStamps.get(store) === stamp) return;
    if (isStoreTracked(project, store) !== false) {
      indexStamps.set(store, stamp);
      return;
    }
    // Outside git nothing is at stake yet, so a folder that Khala has only read stays as it is.
  } else if (!statOf(project.place.state)) return;
  writeIgnoreFile(store);
}
