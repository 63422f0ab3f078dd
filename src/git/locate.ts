import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { KhalaError } from "../errors.ts";
import { readText } from "../store/files.ts";
import type { Place } from "../store/place.ts";

/** Reads git's own files, because starting git would cost more than a whole hook. */
export function locate(cwd: string): Place {
  const start = realFolder(cwd);
  const folders = foldersUpFrom(start);
  const place = inGit(folders) ?? withoutGit(folders, start);
  const chosen = process.env.KHALA_DIR && resolve(process.env.KHALA_DIR);
  const store = chosen && existsSync(chosen) ? realpathSync.native(chosen) : chosen;
  return store && store !== place.store ? { ...place, store, state: join(store, "state") } : place;
}

function realFolder(cwd: string): string {
  try {
    return realpathSync.native(cwd);
  } catch (cause) {
    throw new KhalaError("not-found", `The folder ${cwd} does not exist. Run Khala inside a project.`, { cause });
  }
}

/** Stops below the home folder, where other tools keep a `.khala` and people keep a repository of dotfiles. */
function foldersUpFrom(start: string): string[] {
  const home = existsSync(homedir()) ? realpathSync.native(homedir()) : undefined;
  const folders = [start];
  for (let folder = start; folder !== home && dirname(folder) !== folder && dirname(folder) !== home; ) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}

function inGit(folders: string[]): Place | undefined {
  for (const checkout of folders) {
    const dotGit = join(checkout, ".git");
    const pointer = readText(dotGit)?.match(/^gitdir: (.+?)\r?$/m)?.[1];
    const folder = pointer ? resolve(checkout, pointer) : dotGit;
    if (existsSync(join(folder, "HEAD"))) return gitPlace(checkout, realpathSync.native(folder));
  }
  const bare = folders.find((folder) => ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name))));
  return bare ? gitPlace(bare, bare) : undefined;
}

function gitPlace(checkout: string, folder: string): Place {
  const common = resolve(folder, readText(join(folder, "commondir"))?.trim() ?? ".");
  const config = readText(join(common, "config")) ?? "";
  const isBare = /^\s*bare\s*=\s*true/im.test(config);
  const submodule = config.match(/^\s*worktree\s*=\s*"?(.+?)"?\s*$/im)?.[1];
  // A git folder that does not say where its main checkout is holds the store itself, so all worktrees agree.
  const root = submodule
    ? resolve(common, submodule)
    : !isBare && basename(common) === ".git"
      ? dirname(common)
      : common;
  return { root, checkout, store: join(root, ".khala"), state: join(common, "khala"), git: { folder, common } };
}

function withoutGit(folders: string[], start: string): Place {
  const holdsOwnStore = (folder: string): boolean => {
    const stat = statSync(join(folder, ".khala"), { throwIfNoEntry: false });
    return stat !== undefined && stat.uid === (process.getuid?.() ?? stat.uid);
  };
  const root = folders.find(holdsOwnStore) ?? start;
  return { root, checkout: root, store: join(root, ".khala"), state: join(root, ".khala", "state") };
}

/** Git's name for a linked worktree, which tells checkouts apart where no branch does. */
export function worktreeOf({ git }: Place): string | undefined {
  return git && git.folder !== git.common ? basename(git.folder) : undefined;
}
