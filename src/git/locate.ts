import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { KhalaError } from "../errors.ts";
import { COPY_FOLDER } from "../store/paths.ts";
import type { Place } from "../store/place.ts";
import { adoptState } from "./adopt-state.ts";
import { layoutOf } from "./layout.ts";

/** The project that a folder belongs to. Throws rather than guess where a worktree's repository is out of reach. */
export function locate(cwd: string): Place {
  const start = realFolder(cwd);
  // A merged copy is a repository of its own to git, and a part of its checkout to Khala.
  const folders = foldersUpFrom(start.split(`${sep}${COPY_FOLDER}${sep}`)[0] as string);
  const chosen = process.env.KHALA_DIR && resolve(process.env.KHALA_DIR);
  if (!chosen) return inGit(folders) ?? withoutGit(folders, start);

  const place = inReachableGit(folders) ?? withoutGit(folders, start);
  const store = existsSync(chosen) ? realpathSync.native(chosen) : chosen;
  return store === place.store ? place : { ...place, store, state: join(store, "state") };
}

/** Whether this is where programs start that were given no folder: the home folder, or the top of the file system. */
export function isHomeOrTop(cwd: string): boolean {
  const folder = realFolder(cwd);
  return folder === realHome() || folder === dirname(folder);
}

/** Git's name for a linked worktree, which tells checkouts apart where no branch does. */
export function worktreeOf({ git }: Place): string | undefined {
  return git && git.folder !== git.common ? basename(git.folder) : undefined;
}

function realFolder(cwd: string): string {
  try {
    return realpathSync.native(cwd);
  } catch (cause) {
    throw new KhalaError("not-found", `The folder ${cwd} does not exist. Run Khala inside a project.`, { cause });
  }
}

function realHome(): string | undefined {
  return existsSync(homedir()) ? realpathSync.native(homedir()) : undefined;
}

/** Stops below the home folder, where other tools keep a `.khala` and people keep a repository of dotfiles. */
function foldersUpFrom(start: string): string[] {
  const home = realHome();
  const folders = [start];
  for (let folder = start; folder !== home && dirname(folder) !== folder && dirname(folder) !== home; ) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}

/** The nearest `.git` is looked for on every call, which is how a running server notices a `git init`. */
function inGit(folders: string[]): Place | undefined {
  const withDotGit = folders.find(hasDotGit);
  const checkout = withDotGit ?? folders.find(isBareRepository);
  if (!checkout) return undefined;
  const { root, folder, common } = layoutOf(withDotGit ? join(checkout, ".git") : checkout);
  const place = { root, checkout, store: join(root, ".khala"), state: join(common, "khala"), git: { folder, common } };
  adoptState(place);
  return place;
}

/** KHALA_DIR says where the store is, so a repository that is out of reach can be done without. */
function inReachableGit(folders: string[]): Place | undefined {
  try {
    return inGit(folders);
  } catch (error) {
    if (error instanceof KhalaError) return undefined;
    throw error;
  }
}

/** Sandboxes and package caches leave empty files and folders of that name. */
function hasDotGit(folder: string): boolean {
  const path = join(folder, ".git");
  if (!existsSync(path)) return false;
  const stat = statSync(path);
  return stat.isFile() ? stat.size > 0 : existsSync(join(path, "HEAD"));
}

function isBareRepository(folder: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name)));
}

function withoutGit(folders: string[], start: string): Place {
  const holdsOwnStore = (folder: string): boolean => {
    const stat = statSync(join(folder, ".khala"), { throwIfNoEntry: false });
    return stat !== undefined && stat.uid === (process.getuid?.() ?? stat.uid);
  };
  const root = folders.find(holdsOwnStore) ?? start;
  return { root, checkout: root, store: join(root, ".khala"), state: join(root, ".khala", "state") };
}
