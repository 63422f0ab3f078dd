import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { KhalaError } from "../errors.ts";

/** What tells a repository's clones from other repositories. Both lists are empty for a folder without git. */
export const Repository = z.object({
  /** The first commits and the current one. */
  commits: z.array(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
  /** Hashes of its remotes' addresses and of its own path. A shallow clone may share nothing else. */
  origins: z.array(z.string()),
});
export type Repository = z.infer<typeof Repository>;

const MOST_LISTED = 4;

export function identifyRepository(root: string): Repository {
  const first = git(root, ["rev-list", "--max-parents=0", "HEAD", "--"]).slice(-MOST_LISTED);
  const commits = [...new Set([...first, ...git(root, ["rev-parse", "--verify", "--quiet", "HEAD"])])];
  const remotes = remotesOf(root).slice(0, MOST_LISTED);
  return { commits, origins: commits.length + remotes.length > 0 ? [...remotes, originOf(root, root)] : [] };
}

/** Throws unless the project at `root` is a clone of the repository that an invite was made in. */
export function requireSameRepository(root: string, invited: Repository): void {
  const found = git(root, ["cat-file", "--batch-check=%(objecttype)"], invited.commits.join("\n"));
  if (found.includes("commit") || remotesOf(root).some((remote) => invited.origins.includes(remote))) return;
  if (invited.origins.length === 0 && identifyRepository(root).origins.length === 0) return;
  const shallow = git(root, ["rev-parse", "--is-shallow-repository"]).includes("true");
  throw new KhalaError(
    "bad-input",
    `The invite is for another repository: ${root} shares no commit and no remote with it. Nothing was uploaded. ` +
      (shallow
        ? "If this shallow clone is the right one, run `git fetch --unshallow`."
        : "Use it in a clone of that one."),
  );
}

function remotesOf(root: string): string[] {
  const lines = git(root, ["config", "--local", "--get-regexp", String.raw`^remote\..*\.url$`]);
  return [...new Set(lines.map((line) => originOf(root, line.slice(line.indexOf(" ") + 1))))];
}

/** One value for every way to write an address: https or ssh, with or without a login, a port or `.git`. */
function originOf(root: string, url: string): string {
  const remote =
    /^(?!file:)\w[\w+]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.*)|^(?!file:)(?:[^/]*@)?([^/:]{2,}):\/?(.*)/.exec(url);
  const place = remote
    ? remote.slice(1).filter(Boolean).join("/")
    : realPath(resolve(root, url.replace(/^file:\/\//, "")));
  const plain = place.toLowerCase().replace(/[\\/]?(\.git)?[\\/]?$/, "");
  return createHash("sha256").update(plain).digest("base64url").slice(0, 12);
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** The lines that git prints. None where there is no git, no repository or no commit. */
function git(cwd: string, args: string[], input = ""): string[] {
  // A partial clone would otherwise ask its remote for each commit that it lacks.
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
  const { status, stdout } = spawnSync("git", args, { cwd, env, input, encoding: "utf8", windowsHide: true });
  return status === 0 ? stdout.split("\n").filter(Boolean) : [];
}
