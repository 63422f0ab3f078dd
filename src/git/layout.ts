import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { KhalaError } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { runGit } from "./run.ts";

/** Where a repository keeps what. */
export type Layout = NonNullable<Place["git"]> & Pick<Place, "root">;

/** Nothing works without these answers, so they get longer than a hook would otherwise wait. */
const PATIENCE = { timeout: 10_000 };

const layouts = new Answers<Layout>();

/** `gitPath` is a checkout's `.git`, be it a folder or a file that names one, or else a bare repository. */
export function layoutOf(gitPath: string): Layout {
  const isFolder = statSync(gitPath).isDirectory();
  const stamp = stampOfFiles([isFolder ? join(gitPath, "config") : gitPath]);
  const ask = (): Layout => askLayout(gitPath, isFolder);
  const layout = layouts.get(gitPath, stamp, ask);
  // Pruning a worktree, or unmounting its repository, leaves its `.git` file as it was.
  return statOf(join(layout.folder, "HEAD")) ? layout : ask();
}

function askLayout(gitPath: string, isFolder: boolean): Layout {
  const cwd = dirname(gitPath);
  // Git does not search its way into another user's repository, as a container's mount often is, but it takes one by
  // name. These questions run none of the repository's programs.
  const questions = ["--git-dir", "--is-bare-repository", "--git-common-dir"];
  const { output, failure } = runGit(cwd, [`--git-dir=${gitPath}`, "rev-parse", ...questions], PATIENCE);
  const [, own, bare, shared] = output?.match(/^(.+)\n(true|false)\n(.+)\n$/s) ?? [];
  if (!own || !shared) {
    if (isFolder) return layoutWithoutGit(realpathSync.native(gitPath));
    throw unreachable(gitPath, failure);
  }
  const [folder, common] = [realpathSync.native(resolve(cwd, own)), realpathSync.native(resolve(cwd, shared))];
  const isOrdinary = folder === common && bare === "false" && basename(common) === ".git";
  return { folder, common, root: isOrdinary ? dirname(common) : askRoot(common) };
}

/** A git folder that does not say where its main checkout is holds the store itself, so that all worktrees agree. */
function askRoot(common: string): string {
  const args = [`--git-dir=${common}`, "config", "-z", "--get-regexp", String.raw`^core\.(bare|worktree)$`];
  const { output, failure } = runGit(common, args, { ...PATIENCE, mayDiffer: true });
  if (output === undefined)
    throw new KhalaError("unavailable", `Git cannot read the settings in ${common}: ${failure}`);
  const settings = Object.fromEntries(output.split("\0").map((setting) => setting.split(/\n(.*)/s)));
  // A submodule's git folder lies in its superproject's, and names its checkout.
  if (settings["core.worktree"]) return resolve(common, settings["core.worktree"]);
  return settings["core.bare"] !== "true" && basename(common) === ".git" ? dirname(common) : common;
}

/** Sharing needs no git. Where that is missing, or too old for the repository, a real git folder explains itself. */
function layoutWithoutGit(folder: string): Layout {
  const isBare = basename(folder) !== ".git" || statOf(join(folder, ".khala")) !== undefined;
  return { folder, common: folder, root: isBare ? folder : dirname(folder) };
}

/** The file is quoted because recent versions of git leave the path out of their message. */
function unreachable(file: string, failure: string | undefined): KhalaError {
  const says = oneLine(readFileSync(file, "utf8").slice(0, 1000)).trim();
  return new KhalaError(
    "unavailable",
    `${file} says "${says}", and that repository cannot be opened (${failure}). ` +
      "The shared store is in its main checkout. In a container, install git and mount that checkout at the same path. " +
      "If it has moved, run `git worktree repair` in it. Or set KHALA_DIR to the store.",
  );
}
