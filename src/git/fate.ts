import type { Place } from "../store/place.ts";
import { formerLogs, type Move, movesOn, reflog } from "./branch-logs.ts";
import { PATCH, parsePatches } from "./diffs.ts";
import { byReflog, hasLanded, isStart, latestWork, type Start, startOf, type Work } from "./has-landed.ts";
import { commitOf } from "./head.ts";
import { askGit, logInput } from "./run.ts";

/**
 * What became of some work, as seen from one checkout. The last two are for a branch that is gone and tells nothing:
 * it never had a commit of its own, or no record says which commits it had.
 */
export type Fate = "landed" | "pending" | "abandoned" | "uncommitted" | "untraced";

/** A squash may carry fixes from review or a resolved conflict. Between these shares of its lines, nothing is sure. */
const LANDED_SHARE = 0.8;
const ABANDONED_SHARE = 0.3;
/** Shorter lines, such as a closing brace, are in every change. */
const TELLING_LENGTH = 8;
const EVERYWHERE = ["HEAD", "--branches", "--remotes", "--tags"];

/** Runs git several times. A branch of another machine may live on there, so only a local one counts as abandoned. */
export function fateOf(place: Place, work: Work, { isLocal = true } = {}): Fate {
  const { checkout } = place;
  const start = startOf(work);
  const { branch, commit, into } = start;
  const isThere = branch !== null && commitOf(place, branch) !== null;
  const kept = branch && isLocal ? formerLog(place, branch, start, isThere) : undefined;
  if (!(kept && isThere) && hasLanded(checkout, work)) return "landed";
  if (!branch || !commit || (isThere && !kept)) return "pending";

  const moves = kept ?? (isLocal ? logFromCheckouts(place, branch, start) : undefined);
  if (moves && byReflog(checkout, start, moves)) return "landed";
  const tip = (moves && latestWork(moves)?.commit) ?? commit;
  const change = changeOf(checkout, tip, commit, into);
  if (change && shareIn(checkout, change, [into]) >= LANDED_SHARE) return "landed";
  if (askGit(checkout, ["for-each-ref", `refs/remotes/*/${branch}`]) !== "") return "pending";
  if (!change) return moves && !latestWork(moves) ? "uncommitted" : "untraced";
  // A branch that was renamed, or taken into another, lives on there.
  const isKept = askGit(checkout, ["for-each-ref", "--count=1", `--contains=${tip}`]) !== "";
  return isLocal && !isKept && shareIn(checkout, change, EVERYWHERE) < ABANDONED_SHARE ? "abandoned" : "pending";
}

/** The log of the branch that had the name at that time, if the name has been free or reused since. */
function formerLog(place: Place, branch: string, start: Start, isThere: boolean): Move[] | undefined {
  const begin = (moves: readonly Move[]): number => moves.at(-1)?.time ?? 0;
  const logs = formerLogs(place, branch).filter((moves) => moves.some((move) => isStart(move.commit, start)));
  if (logs.length === 0) return undefined;
  if (isThere && begin(reflog(place.checkout, `refs/heads/${branch}`)) <= start.time) return undefined;
  logs.sort((a, b) => begin(b) - begin(a) || b.length - a.length);
  return logs.find((moves) => begin(moves) <= start.time) ?? logs.at(-1);
}

function logFromCheckouts({ root, checkout }: Place, branch: string, start: Start): Move[] | undefined {
  const logs = [...new Set([checkout, root])].map((folder) => movesOn(folder, branch));
  return logs.find((moves) => moves.some((move) => isStart(move.commit, start)));
}

interface Change {
  readonly base: string;
  readonly files: readonly string[];
  readonly lines: readonly string[];
}

/** What `tip` has and `into` lacks: that made after `commit` if there is any, else all of it. */
function changeOf(checkout: string, tip: string, commit: string, into: string): Change | undefined {
  const base = askGit(checkout, ["merge-base", into, tip])?.trim();
  if (!base) return undefined;
  const commits = (...not: string[]): string[] => ["--no-merges", tip, ...not.map((each) => `^${each}`)];
  for (const range of [commits(base, commit), commits(base)]) {
    const names = askGit(checkout, ["log", "--format=", "--name-only", "--no-renames", "-z", ...range, "--"]);
    const files = [...new Set(names?.split("\0").filter(Boolean))];
    if (files.length === 0) continue;
    // Lines that the branch itself changed again are in no squash.
    const net = new Set(changedLines(askGit(checkout, ["diff-tree", "--no-renames", ...PATCH, base, tip, "--"])));
    const own = changedLines(askGit(checkout, ["log", "--format=", "--no-renames", ...PATCH, ...range, "--"]));
    const lines = own.filter((line) => net.has(line));
    const added = lines.filter((line) => line.startsWith("+"));
    const telling = added.filter((line) => line.length > TELLING_LENGTH);
    return { base, files, lines: [telling, added, lines].find((each) => each.length > 0) ?? [...net] };
  }
  return undefined;
}

/** The share of the change's lines that commits of these revisions have made too. NaN where git gives no answer. */
function shareIn(checkout: string, { base, files, lines }: Change, revisions: readonly string[]): number {
  const args = ["log", "--no-merges", "--full-history", "--format=", ...PATCH, ...revisions, "--stdin"];
  const patches = askGit(checkout, args, logInput([`^${base}`], files));
  if (patches === undefined) return Number.NaN;
  const made = new Set(changedLines(patches));
  return patches === "" ? 0 : lines.filter((line) => made.has(line)).length / lines.length;
}

/** Each with its sign, and without its indentation. */
function changedLines(patches = ""): string[] {
  return [...parsePatches(patches).values()]
    .flat()
    .flatMap(({ added, removed }) => [
      ...added.map((line) => `+${line.trim()}`),
      ...removed.map((line) => `-${line.trim()}`),
    ]);
}

/** For work whose commits are unknown, what its files say. `names` were in them while it was under way. */
export function fateOfFiles(
  { checkout }: Place,
  work: Work,
  { paths, names }: { paths: readonly string[]; names: readonly string[] },
): "landed" | "changed" | "untouched" {
  const { commit } = startOf(work);
  const changes = commit
    ? askGit(checkout, ["diff", "--name-status", "--no-renames", commit, "--", ...paths])
    : undefined;
  if (commit === null || changes === undefined) return "changed";
  if (changes === "")
    return askGit(checkout, ["ls-files", "--others", "--", ...paths]) === "" ? "untouched" : "changed";
  if (paths.some((path) => changes.includes(`A\t${path}\n`))) return "landed";
  const isIn = (revision: string, name: string): boolean =>
    askGit(checkout, ["grep", "-qwF", "-e", name, revision, "--", ...paths]) !== undefined;
  return names.slice(0, 4).some((name) => !isIn(commit, name) && isIn("HEAD", name)) ? "landed" : "changed";
}
