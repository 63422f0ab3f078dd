import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { KhalaError } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { readText, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { runGit } from "./run.ts";
import { storeAnswer, storedAnswer } from "./stored-answers.ts";

/** Where a repository keeps what. */
export type Layout = NonNullable<Place["git"]> & Pick<Place, "root">;

/** Nothing works without these answers, so they get longer than a hook would otherwise wait. */
const PATIENCE = { timeout: 10_000 };

const layouts = new Answers<Layout>();

/** `gitPath` is a checkout's `.git`, be it a folder or a file that names one, or else a bare repository. */
export function layoutOf(gitPath: string): Layout {
  const isFolder = statSync(gitPath).isDirectory();
  const stamp = stampOfFiles([isFolder ? join(gitPath, "config") : gitPath]);
  const ask = (): Layout => askLayout(gitPath);
  const layout = layouts.get(gitPath, stamp, ask);
  // Pruning a worktree, or unmounting its repository, leaves its `.git` file as it was.
  return statOf(join(layout.folder, "HEAD")) ? layout : ask();
}

function askLayout(gitPath: string): Layout {
  const cwd = dirname(gitPath);
  // The usual case, in which a spawned hook cannot afford git and has nothing to learn from it.
  if (statOf(gitPath)?.isDirectory() && hasStoreBeside(gitPath)) return { folder: gitPath, common: gitPath, root: cwd };
  const { output, failure } = askFolders(gitPath);
  const [, own, bare, shared] = output?.match(/^(.+)\n(true|false)\n(.+)\n$/s) ?? [];
  if (!own || !shared) return layoutWithoutGit(gitPath, failure);
  const [folder, common] = [realpathSync.native(resolve(cwd, own)), realpathSync.native(resolve(cwd, shared))];
  const isOrdinary = folder === common && bare === "false" && basename(common) === ".git";
  return { folder, common, root: isOrdinary || hasStoreBeside(common) ? dirname(common) : askRoot(common) };
}

/** A linked worktree's answer is stored, since each of its hooks would ask again. */
function askFolders(gitPath: string): { output?: string | undefined; failure?: string | undefined } {
  // Git does not search its way into another user's repository, as a container's mount often is, but it takes one by
  // name. These questions run none of the repository's programs.
  const args = [`--git-dir=${gitPath}`, "rev-parse", "--git-dir", "--is-bare-repository", "--git-common-dir"];
  const ask = (): ReturnType<typeof runGit> => runGit(dirname(gitPath), args, PATIENCE);
  // Only a guess at where to look for what git has said. A wrong one finds nothing.
  const folder = resolve(dirname(gitPath), namedBy(gitPath));
  if (basename(dirname(folder)) !== "worktrees" || !statOf(join(folder, "HEAD"))) return ask();
  const [common, question] = [resolve(folder, "../.."), args.join("\0")];
  const stamp = stampOfFiles([gitPath, join(folder, "commondir")]);
  const stored = storedAnswer<string>(common, question);
  if (stored?.stamp === stamp) return { output: stored.answer };
  const outcome = ask();
  if (outcome.output) storeAnswer(common, question, { stamp, answer: outcome.output });
  return outcome;
}

function namedBy(gitPath: string): string {
  return statSync(gitPath).isFile() ? readFileSync(gitPath, "utf8").trim().replace("gitdir: ", "") : gitPath;
}

/** Whether this is a `.git` that Khala has used before as that of a main checkout. */
function hasStoreBeside(folder: string): boolean {
  const isUsed = basename(folder) === ".git" && existsSync(join(folder, "khala"));
  return isUsed && hasStore(dirname(folder)) && !hasStore(folder);
}

function hasStore(root: string): boolean {
  return existsSync(join(root, ".khala"));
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

/**
 * Sharing needs no git. Where that is missing, or too old for the repository, the two files that lead to the git folder
 * are followed. Settings are never read, so an unusual layout is known only by the store that it already has.
 */
function layoutWithoutGit(gitPath: string, failure: string | undefined): Layout {
  const checkout = dirname(gitPath);
  const named = namedBy(gitPath);
  if (!existsSync(resolve(checkout, named, "HEAD"))) throw outOfReach(gitPath, named);
  const folder = realpathSync.native(resolve(checkout, named));
  const common = resolve(folder, readText(join(folder, "commondir"))?.trim() ?? ".");

  if (hasStore(common)) return { folder, common, root: common };
  if (basename(common) === ".git") return { folder, common, root: dirname(common) };
  if (named === gitPath) return { folder, common, root: common };
  if (folder === common && hasStore(checkout)) return { folder, common, root: checkout };
  const message = `Only git can tell where the main checkout of ${common} is, and it failed: ${failure}. Install a recent git, or set KHALA_DIR to the store.`;
  throw new KhalaError("unavailable", message);
}

function outOfReach(file: string, named: string): KhalaError {
  return new KhalaError(
    "unavailable",
    `${file} names the repository ${oneLine(named.slice(0, 1000))}, which is not there, so the shared store cannot be found. ` +
      "In a container, mount the main checkout at that same path. If it has moved, run `git worktree repair` in it. " +
      "Or set KHALA_DIR to the store.",
  );
}
