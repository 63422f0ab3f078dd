import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { KhalaError } from "../errors.ts";
import { commitOf } from "../git/head.ts";
import { firstCommits, hasCommit, isShallow, remoteUrls } from "../git/history.ts";
import { locate } from "../git/locate.ts";

/** What tells a repository's clones from other repositories. Both lists are empty for a folder without git. */
export const Repository = z.object({
  /** The first commits and the current one. */
  commits: z.array(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
  /** Hashes of its remotes' addresses and of its own path. A shallow clone may share nothing else. */
  origins: z.array(z.string()),
});
export type Repository = z.infer<typeof Repository>;

const MOST_LISTED = 4;
const URL_FORM = /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.*)/;
/** `git@host:path`. A single letter before the colon is a Windows drive. */
const SCP_FORM = /^(?:[^/]*@)?([^/:]{2,}):\/?(.*)/;

export async function identifyRepository(root: string): Promise<Repository> {
  const first = await firstCommits(root);
  const current = commitOf(locate(root));
  const commits = [...new Set([...first.slice(-MOST_LISTED), ...(current ? [current] : [])])];
  const remotes = (await remotesOf(root)).slice(0, MOST_LISTED);
  return { commits, origins: commits.length + remotes.length > 0 ? [...remotes, originOf(root, root)] : [] };
}

/** Throws unless the project at `root` is a clone of the repository that an invite was made in. */
export async function requireSameRepository(root: string, invited: Repository): Promise<void> {
  for (const commit of invited.commits) if (await hasCommit(root, commit)) return;
  if ((await remotesOf(root)).some((remote) => invited.origins.includes(remote))) return;
  if (invited.origins.length === 0 && (await identifyRepository(root)).origins.length === 0) return;
  const shallow = await isShallow(root);
  throw new KhalaError(
    "bad-input",
    `The invite is for another repository: ${root} shares no commit and no remote with it. Nothing was uploaded. ` +
      (shallow
        ? "If this shallow clone is the right one, run `git fetch --unshallow`."
        : "Use it in a clone of that one."),
  );
}

async function remotesOf(root: string): Promise<string[]> {
  return [...new Set((await remoteUrls(root)).map((url) => originOf(root, url)))];
}

/** One value for every way to write an address: https or ssh, with or without a login, a port or `.git`. */
function originOf(root: string, url: string): string {
  const [, host, path] = url.startsWith("file:") ? [] : (URL_FORM.exec(url) ?? SCP_FORM.exec(url) ?? []);
  const place = host ? `${host}/${path}` : realPath(resolve(root, url.replace(/^file:\/\//, "")));
  const plain = place.toLowerCase().replace(/[\\/]?(\.git)?[\\/]?$/, "");
  return createHash("sha256").update(plain).digest("base64url").slice(0, 12);
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // A remote may name a folder that is gone, or is on another machine.
    return path;
  }
}
