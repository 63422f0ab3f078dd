import { baselineOf } from "./baseline.ts";
import { linesOf } from "./run.ts";
import type { Scratch } from "./scratch.ts";

const MOST_MOVES = 200;
const MOST_BRANCHES = 10;

/**
 * The latest commits of the main checkout that were made there since a session found it at `arrival`: newest first,
 * and then the one that they build on. A pull, a merge or the squash of a branch ends them, being other people's work.
 */
export async function ownCommits(scratch: Scratch, head: string, arrival: string): Promise<string[]> {
  const log = await scratch.projectGit(["log", "-g", `-${MOST_MOVES}`, "--format=%H %gs", "HEAD", "--"]);
  // A stash adds an entry that moves nothing.
  const moves = linesOf(log).filter((line, index, all) => !all[index + 1]?.startsWith(commitOf(line)));
  const end = moves.findIndex((line) => line.startsWith(arrival) || !isPlainCommit(line));
  const commits = moves.slice(0, end < 0 ? undefined : end + 1).map(commitOf);
  if (commits[0] !== head || commits.length === 1) return [head];

  const latest = ["for-each-ref", "--sort=-committerdate", `--count=${MOST_BRANCHES}`, `--no-merged=${head}`];
  const branches = linesOf(await scratch.projectGit([...latest, "--format=%(objectname)", "refs/heads"]));
  const hasSquashSince = async (commit: string): Promise<boolean> => {
    for (const branch of branches) {
      const [now, then] = await Promise.all([head, commit].map((tip) => baselineOf(scratch, branch, [tip], head)));
      if (now?.tree !== then?.tree) return true;
    }
    return false;
  };
  let [clean, most] = [0, commits.length - 1];
  for (let probe = most; clean < most; probe = Math.ceil((clean + most) / 2)) {
    if (await hasSquashSince(commits[probe] as string)) most = probe - 1;
    else clean = probe;
  }
  return commits.slice(0, clean + 1);
}

function commitOf(line: string): string {
  return line.slice(0, line.indexOf(" "));
}

function isPlainCommit(line: string): boolean {
  return /^\w+ (?:commit|commit \(amend\)|revert): (?!Squashed commit of)/.test(line);
}
