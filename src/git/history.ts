import { locate } from "./locate.ts";
import { gitIn, linesOf } from "./run.ts";

// What tells one repository from another. Each answer is empty where there is no git, no repository or no commit.

export function firstCommits(root: string): Promise<string[]> {
  return lines(root, ["rev-list", "--max-parents=0", "HEAD", "--"]);
}

export async function hasCommit(root: string, commit: string): Promise<boolean> {
  return (await lines(root, ["cat-file", "-t", commit])).includes("commit");
}

export async function isShallow(root: string): Promise<boolean> {
  return (await lines(root, ["rev-parse", "--is-shallow-repository"])).includes("true");
}

export async function remoteUrls(root: string): Promise<string[]> {
  const settings = await lines(root, ["config", "--local", "--get-regexp", String.raw`^remote\..*\.url$`]);
  return settings.map((line) => line.slice(line.indexOf(" ") + 1));
}

async function lines(root: string, args: string[]): Promise<string[]> {
  // Left to search by itself, git would take a home folder's repository of dotfiles for this project's.
  const folder = locate(root).git?.folder;
  if (!folder) return [];
  // A partial clone would otherwise ask its remote for each commit that it lacks.
  return gitIn(folder, { GIT_DIR: folder })(["-c", "protocol.allow=never", ...args]).then(linesOf, () => []);
}
