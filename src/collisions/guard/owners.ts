import { dirname, join } from "node:path";
import { checkoutId } from "../../git/checkout-id.ts";
import { branchOf, commitOf } from "../../git/head.ts";
import { locate } from "../../git/locate.ts";
import type { Stash } from "../../git/stashes.ts";
import { committedSince } from "../../git/working-files.ts";
import { activityOf, openEdits } from "../../sessions/activity.ts";
import type { Profile } from "../../sessions/roster.ts";
import { PLAIN_MCP_HOST, SHELL_HOST } from "../../sessions/session.ts";
import { placeOf, sessionOf } from "../../sessions/siblings.ts";
import { statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { liveClaims } from "../claims/current.ts";
import { claimOn } from "../claims/records.ts";
import { COMMANDS, TICK_MS } from "../edits/command-times.ts";
import { EditsElsewhere } from "../edits/elsewhere.ts";
import { allRuns, type Run } from "./runs.ts";

/** One worker's part of some files. */
export interface OwnedFiles {
  readonly owner: Profile;
  readonly paths: readonly string[];
}

/** No hook tells what such a session edits or runs. */
export function hasNoHooks({ host }: Profile): boolean {
  return host === SHELL_HOST || host === PLAIN_MCP_HOST;
}

/**
 * Whose work these uncommitted files are. One that several have edited is in each of their shares, and one that only
 * a person has is in none. `actor` is about to take them.
 */
export function sharesOf(
  project: Project,
  live: readonly Profile[],
  { checkout, paths }: { readonly checkout: string; readonly paths: readonly string[] },
  actor?: Profile,
): OwnedFiles[] {
  const shares = new Map(live.map((owner) => [owner, editedAmong(project, owner, checkout, new Set(paths))]));
  const visits = project.state(EditsElsewhere).in(checkoutId(locate(checkout)));
  for (const [{ author }, share] of shares) {
    const visited = visits.filter((edit) => edit.author === author).map(({ path }) => path);
    share.push(...visited.filter((path) => paths.includes(path) && !share.includes(path)));
  }
  const edited = new Set([...shares.values()].flat());
  const there = live.filter((worker) => worker.checkout === checkout);
  const isActorThere = there.some(({ author }) => author === actor?.author);
  // A worktree is made for the session in it, whereas people work in the main checkout too.
  const isAllTheirs = actor !== undefined && !isActorThere && checkout !== project.place.root;
  const spans = commandSpans(project, there);
  // Only a claim tells sessions without hooks apart.
  const claims = there.filter(hasNoHooks).length > 1 ? liveClaims(project) : [];
  for (const path of paths.filter((each) => !edited.has(each))) {
    const changedAt = changeTime(join(checkout, path));
    const running = spans.find(({ from, to }) => from <= changedAt && changedAt <= to);
    const unseen = there.filter(
      (worker) => isAllTheirs || (hasNoHooks(worker) && worker.joinedAt <= changedAt + TICK_MS),
    );
    const holder = unseen.length > 1 && claimOn(claims, path)?.record.meta.by;
    const holders = unseen.filter(({ author }) => author === holder);
    for (const owner of running ? [running.worker] : holders.length > 0 ? holders : unseen)
      shares.get(owner)?.push(path);
  }
  return [...shares].flatMap(([owner, own]) => (own.length > 0 ? { owner, paths: own } : []));
}

/** A check may not have found out yet that an edit was committed, and the file changed again by someone else. */
function editedAmong(project: Project, worker: Profile, checkout: string, paths: ReadonlySet<string>): string[] {
  const edits = openEdits(sessionOf(project, worker), checkout).filter(([path]) => paths.has(path));
  if (edits.length === 0) return [];
  const now = commitOf(locate(checkout));
  const earlier = new Set(edits.map(([, { head }]) => head).filter((head) => head !== now));
  const committed = new Map([...earlier].map((head) => [head, committedSince(checkout, head)]));
  return edits.filter(([path, { head }]) => !committed.get(head)?.has(path)).map(([path]) => path);
}

/** For a deleted file, that of its folder. */
export function changeTime(path: string): number {
  return statOf(path)?.ctimeMs ?? changeTime(dirname(path));
}

/** The times of commands whose changes no check has attributed yet. Where they overlap, the first to end owns a file. */
function commandSpans(project: Project, there: readonly Profile[]): { worker: Profile; from: number; to: number }[] {
  const spans = there.flatMap((worker) => {
    const { span } = sessionOf(project, worker).journal(COMMANDS).read();
    return span ? { worker, from: span[0] - TICK_MS, to: span[1] } : [];
  });
  return spans.sort((a, b) => a.to - b.to);
}

/** Whose work a stash holds, and the `author` who made it if that is known. */
export function stashShares(
  project: Project,
  live: readonly Profile[],
  stash: Stash,
  paths: readonly string[],
): { shares: OwnedFiles[]; maker: string | undefined } {
  // A stash's time is cut to the second.
  const madeBy = stash.at + 1000;
  const run = allRuns(project).find(
    ({ effect, at, sample = "", branch }) =>
      effect === "stash" && at <= madeBy && branch === stash.branch && paths.includes(sample),
  );
  const onBranch = live.filter((worker) => branchOf(placeOf(project, worker)) === stash.branch);
  const guessed = (worker: Profile): readonly string[] => {
    if (!onBranch.includes(worker)) return [];
    const isAllTheirs = worker.checkout !== project.place.root || (hasNoHooks(worker) && worker.joinedAt <= madeBy);
    if (onBranch.length === 1 && isAllTheirs) return paths;
    const { edits } = activityOf(sessionOf(project, worker));
    return paths.filter((path) => (edits.get(path)?.at ?? Infinity) <= madeBy);
  };
  const shares = live.map((owner) => ({ owner, paths: run ? stashedFor(run, owner, paths) : guessed(owner) }));
  return { shares: shares.filter((share) => share.paths.length > 0), maker: run?.author };
}

/** Whoever makes a stash answers for the files in it that were nobody's. */
function stashedFor({ taken, author }: Run, worker: Profile, paths: readonly string[]): string[] {
  const [own, owned] = [new Set(taken[worker.author]), new Set(Object.values(taken).flat())];
  return paths.filter((path) => own.has(path) || (author === worker.author && !owned.has(path)));
}
