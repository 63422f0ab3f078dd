import { type Move, reflog } from "./branch-logs.ts";
import { PATCH, parsePatches, weigh } from "./diffs.ts";
import { askGit, linesOf, logInput } from "./run.ts";

/** Where a checkout stood when something was written in it. The work itself was often still uncommitted. */
export interface Work {
  readonly branch: string | null;
  readonly commit: string | null;
  readonly at: string | null;
  /** The commit in whose history it is looked for, if not HEAD. */
  readonly into?: string;
}

/** The same, checked. */
export interface Start {
  readonly branch: string | null;
  readonly commit: string | null;
  /** In seconds, as git counts. */
  readonly time: number;
  readonly into: string;
}

export const MAKES_COMMIT = /^(commit(?! \(merge\))|cherry-pick|revert|am)\b/;
const REWRITES = /^(rebase|pull.*\(finish\))/;

/** Branch and commit come from the log, so neither may reach git as an option or a revision expression. */
export function startOf({ branch, commit, at, into = "HEAD" }: Work): Start {
  return {
    branch: branch && /^[^-\0- ~^:?*[\\][^\0- ~^:?*[\\]*$/.test(branch) && !/\.\.|@\{/.test(branch) ? branch : null,
    commit: commit && /^[0-9a-f]{7,64}$/.test(commit) ? commit : null,
    time: Math.floor(Date.parse(at ?? "") / 1000) || 0,
    into,
  };
}

/** Whether the work is in the history of `checkout`. False where git cannot tell. Runs git several times. */
export function hasLanded(checkout: string, work: Work): boolean {
  const start = startOf(work);
  const moves = start.branch ? reflog(checkout, `refs/heads/${start.branch}`) : [];
  return byReflog(checkout, start, moves) ?? byTraces(checkout, start);
}

/** The last commit that a branch made or rewrote, if it made any. */
export function latestWork(moves: readonly Move[]): Move | undefined {
  if (!moves.some((move) => MAKES_COMMIT.test(move.action))) return undefined;
  return moves.find((move) => MAKES_COMMIT.test(move.action) || REWRITES.test(move.action));
}

/** Only its reflog tells a fresh branch from one that was fast-forwarded into the main line. */
export function byReflog(checkout: string, start: Start, moves: readonly Move[]): boolean | undefined {
  if (!start.branch) return undefined;
  const first = moves.findIndex((move) => isStart(move.commit, start));
  const since = first < 0 ? moves.filter((move) => move.time >= start.time) : moves.slice(0, first);
  const next = since.findLast((move) => MAKES_COMMIT.test(move.action));
  const rebased = next && since.slice(0, since.indexOf(next)).find((move) => REWRITES.test(move.action));
  if ([next, rebased].some((move) => move && isAncestor(checkout, move.commit, start.into))) return true;
  const latest = latestWork(moves);
  if (!latest) return undefined;
  // The branch may have merged the main line since, and a squash then holds the work as that merge left it.
  const tip = moves[0]?.commit ?? latest.commit;
  const isCopied = (): boolean =>
    isRepeated(checkout, latest.commit, start) ||
    (tip !== latest.commit && isAncestor(checkout, latest.commit, tip) && isRepeated(checkout, tip, start));
  if (!(isAncestor(checkout, latest.commit, start.into) || isCopied())) return false;
  return next !== undefined || !hasUncommittedWork(checkout, start.branch);
}

/** For a branch that was deleted, or that lives on another machine. */
function byTraces(checkout: string, start: Start): boolean {
  if (start.branch && wasMergedByName(checkout, start.branch, start)) return true;
  const remotes = start.branch ? [`refs/remotes/*/${start.branch}`] : [];
  const [pushed] = remotes.flatMap((ref) => linesOf(askGit(checkout, ["for-each-ref", "--format=%(objectname)", ref])));
  if (pushed && start.commit && !isAncestor(checkout, pushed, start.commit)) {
    return isAncestor(checkout, pushed, start.into) || isRepeated(checkout, pushed, start);
  }
  return start.commit !== null && isRepeated(checkout, start.commit, start);
}

function wasMergedByName(checkout: string, branch: string, { time, into }: Start): boolean {
  const isBranch = (name = ""): boolean => name === branch || name.slice(name.indexOf("/") + 1) === branch;
  const subjects = linesOf(askGit(checkout, ["log", "--merges", `--max-age=${time}`, "--format=%s", into, "--"]));
  const merge = /^Merge (?:(?:remote-tracking )?branch '(\S+)'(?! of )|pull request \S+ from (\S+))/;
  if (subjects.some((subject) => merge.exec(subject)?.slice(1).some(isBranch))) return true;
  return reflog(checkout, "--branches").some(
    (move) =>
      move.time >= time &&
      isBranch(/^merge (\S+): Fast-forward/.exec(move.action)?.[1]) &&
      isAncestor(checkout, move.commit, into),
  );
}

/** Whether a squash or a rebase put a copy of the work on `tip` into the checkout's history. */
function isRepeated(checkout: string, tip: string, start: Start): boolean {
  const paths = askGit(checkout, ["diff", "--name-only", "--no-renames", "-z", `${start.into}...${tip}`, "--"]);
  if (!paths) return false;
  const files = paths.split("\0").filter(Boolean);
  const copies = new Set(weighCommits(checkout, [`${tip}..${start.into}`], files).map(({ weight }) => weight));
  if (copies.size === 0) return false;
  const own = weighCommits(checkout, [`${start.into}..${tip}`], files);
  const first = own.findIndex(({ commit }) => isStart(commit, start));
  const next = own.findIndex(({ time }, index) => index > first && time >= start.time);
  const work = next < 0 ? own.length - 1 : next;
  const totals = [0];
  for (const { weight } of own) totals.push((totals.at(-1) ?? 0) + weight);
  const ends = totals.slice(work + 1);
  if (totals.slice(0, work + 1).some((start) => ends.some((end) => end !== start && copies.has(end - start))))
    return true;
  // Where a merge resolved conflicts, the branch as a whole differs from the sum of its own commits.
  const whole = weighPatch(askGit(checkout, ["diff", "--no-renames", ...PATCH, `${start.into}...${tip}`, "--"]) ?? "");
  return whole !== 0 && copies.has(whole);
}

/** Oldest first. */
function weighCommits(
  checkout: string,
  range: string[],
  paths: string[],
): { commit: string; time: number; weight: number }[] {
  const args = ["log", "--reverse", "--no-merges", "--no-renames", "-500", "--format=%x00%H %at", ...PATCH, "--stdin"];
  const entries = `\n${askGit(checkout, args, logInput(range, paths)) ?? ""}`.split("\n\0").slice(1);
  return entries.map((entry) => {
    const [commit = "", time] = entry.split(/\s/, 2);
    return { commit, time: Number(time), weight: weighPatch(entry) };
  });
}

function weighPatch(text: string): number {
  const patches = parsePatches(text);
  const weights = [...patches.keys()].map((blobs) => {
    const [before = "", after = ""] = blobs.split("..");
    return weigh(patches, { before, after });
  });
  return weights.reduce((a, b) => a + b, 0);
}

function hasUncommittedWork(checkout: string, branch: string): boolean {
  const [folder] = linesOf(askGit(checkout, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`]));
  const status = folder ? askGit(folder, ["status", "--porcelain", "-uall", "--ignore-submodules=dirty"]) : "";
  return linesOf(status).some((line) => !/\.khala\/|\/"?$/.test(line));
}

export function isStart(commit: string, start: Start): boolean {
  return start.commit !== null && commit.startsWith(start.commit);
}

export function isAncestor(checkout: string, commit: string, of = "HEAD"): boolean {
  return askGit(checkout, ["merge-base", "--is-ancestor", commit, of]) !== undefined;
}
