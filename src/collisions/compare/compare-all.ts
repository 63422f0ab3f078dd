import { existsSync } from "node:fs";
import { messageOf } from "../../errors.ts";
import { baselineOf, changesBetween, readMainLine, tipsFor } from "../../git/baseline.ts";
import { branchOf } from "../../git/head.ts";
import { locate } from "../../git/locate.ts";
import { ownCommits } from "../../git/own-commits.ts";
import { digest, openScratch, type Scratch } from "../../git/scratch.ts";
import { type Snapshot, takeSnapshot } from "../../git/snapshot.ts";
import { MAX_NEW_FILES } from "../../git/status.ts";
import type { Profile } from "../../sessions/roster.ts";
import { readJson } from "../../store/files.ts";
import { withDetails } from "../warnings/details.ts";
import { type Comparison, type Findings, findingsFile, readFindings, type Side } from "./findings.ts";
import { mergeWork } from "./merge.ts";
import { type Look, lookFile } from "./scans.ts";

const LOOKS_AT_ONCE = 4;
const OVERFLOW = `it has over ${MAX_NEW_FILES} untracked files, so only tracked ones were compared`;

/**
 * Looks again at the `stale` checkouts and at any not seen yet, compares them all, and leaves the result for other
 * processes. These need no lock: every file is replaced whole, and a result that was overtaken is made again.
 * `arrival` is the commit at which its sessions found the main checkout.
 */
export async function survey(
  home: string,
  checkouts: readonly string[],
  stale = checkouts,
  arrival?: string,
  live: readonly Profile[] = [],
): Promise<Findings> {
  const scratch = await openScratch(home, checkouts.find(existsSync) ?? home);
  const lookOf = (checkout: string): Look | undefined => readJson(lookFile(scratch.dir, checkout));
  const queue = checkouts.filter((checkout) => stale.includes(checkout) || !lookOf(checkout));
  const lookInTurn = async (): Promise<void> => {
    for (let checkout = queue.shift(); checkout; checkout = queue.shift()) {
      const look = await lookAt(scratch, checkout, lookOf(checkout));
      const rival = lookOf(checkout)?.startedAt ?? 0;
      if (rival <= look.startedAt || rival > Date.now()) scratch.save(lookFile(scratch.dir, checkout), look);
    }
  };
  await Promise.all(Array.from({ length: LOOKS_AT_ONCE }, lookInTurn));
  const readLooks = (): Map<string, Look | undefined> => new Map(checkouts.map((path) => [path, lookOf(path)]));
  const state = (looks: Map<string, Look | undefined>): string =>
    [...looks.values()].map((look) => look?.snapshot?.fingerprint).join();
  for (let round = 1; ; round++) {
    const looks = readLooks();
    const compared = await compareAll(scratch, looks, readFindings(home), arrival, live);
    const result = await withDetails(scratch, locate(checkouts.find(existsSync) ?? home), compared);
    if (state(readLooks()) !== state(looks)) {
      if (round < 4) continue;
    } else if (JSON.stringify(result) !== JSON.stringify(readFindings(home))) scratch.save(findingsFile(home), result);
    return result;
  }
}

/** The files that differ between two commits. */
export async function committedBetween(home: string, checkout: string, from: string, to: string): Promise<string[]> {
  const changes = await changesBetween(await openScratch(home, checkout), from, to);
  return changes.flatMap((change) => [change.from, change.path]);
}

async function lookAt(scratch: Scratch, checkout: string, last: Look | undefined): Promise<Look> {
  const startedAt = Date.now();
  const outcome = await takeSnapshot(scratch, checkout, last?.snapshot).then(
    (snapshot) => ({ snapshot }),
    (error) => ({ problem: messageOf(error) }),
  );
  // The first look reads far more than later ones.
  return { startedAt, cost: last ? Date.now() - startedAt : 0, ...outcome };
}

type Seen = Snapshot & { readonly checkout: string; readonly id: string };

async function compareAll(
  scratch: Scratch,
  looks: Map<string, Look | undefined>,
  last: Findings,
  arrival: string | undefined,
  live: readonly Profile[],
): Promise<Findings> {
  const mainLine = await readMainLine(scratch);
  const head = [...looks.values()].find((look) => look?.snapshot?.isMain)?.snapshot?.head;
  const isOnMain = head && arrival && head !== arrival && tipsFor(mainLine, true).includes(head);
  const own = isOnMain ? await scratch.memo(["own", head, arrival], () => ownCommits(scratch, head, arrival)) : [];
  const tipsOf = (...sides: Seen[]): string[] =>
    tipsFor(
      mainLine,
      sides.some(({ isMain }) => isMain),
      own,
    );
  const seen: Seen[] = [];
  const sides: Side[] = [];
  const comparisons: Comparison[] = [];
  for (const checkout of [...looks.keys()].sort()) {
    const { snapshot, problem = "it was not looked at" } = looks.get(checkout) ?? {};
    const there = live.filter((member) => member.checkout === checkout);
    const id = there[0]?.checkoutId ?? checkout;
    const sessions = there.map(({ author, name, task, joinedAt }) => ({ author, name, task, joinedAt }));
    const side = { id, kind: there.length > 0 ? "live" : "worktree", checkout, sessions, uncopied: [] } as const;
    try {
      if (!snapshot) throw new Error(problem);
      const current = { ...snapshot, checkout, id };
      const files = await filesOf(scratch, tipsOf(current), current);
      for (const other of seen) comparisons.push(await compare(scratch, tipsOf(other, current), other, current, last));
      const { head, tree, overflows } = snapshot;
      const baseline = (head && (await baselineOf(scratch, head, tipsOf(current)))?.tree) ?? null;
      const branch = branchOf(locate(checkout));
      sides.push({ ...side, branch, head, baseline, tree, files, problem: overflows ? OVERFLOW : undefined });
      seen.push(current);
    } catch (error) {
      sides.push({
        ...side,
        branch: null,
        head: null,
        baseline: null,
        tree: null,
        files: [],
        problem: messageOf(error),
      });
    }
  }
  return { sides, comparisons };
}

async function filesOf(scratch: Scratch, tips: string[], seen: Seen): Promise<string[]> {
  const baseline = seen.head && (await baselineOf(scratch, seen.head, tips));
  if (!baseline) return seen.uncommitted.map(([path]) => path);
  const changes = await changesBetween(scratch, baseline.tree, seen.tree);
  return [...new Set(changes.flatMap(({ from, path }) => [from, path]))];
}

async function compare(scratch: Scratch, tips: string[], a: Seen, b: Seen, last: Findings): Promise<Comparison> {
  const key = digest([a.id, a.head, a.tree, b.id, b.head, b.tree, ...tips].join(" "));
  const known = last.comparisons.find((comparison) => comparison.key === key);
  if (known) return known;
  const fromA = a.head && b.head && (await baselineOf(scratch, a.head, tips, b.head));
  const fromB = a.head && b.head && (await baselineOf(scratch, b.head, tips, a.head));
  if (!fromA || !fromB) return { sides: [a.id, b.id], baselines: null, overlaps: [], key };
  const [workA, workB] = [
    { ...a, baseline: fromA.tree },
    { ...b, baseline: fromB.tree },
  ];
  const [later, earlier] = (await isBehind(scratch, fromA.fork, fromB.fork)) ? [workB, workA] : [workA, workB];
  return {
    sides: [later.id, earlier.id],
    baselines: [later.baseline, earlier.baseline],
    overlaps: await mergeWork(scratch, later, earlier),
    key,
  };
}

function isBehind(scratch: Scratch, commit: string, other: string): Promise<boolean> {
  const args = ["rev-list", "-1", commit, `^${other}`, "--"];
  return scratch.memo(args, async () => commit !== other && (await scratch.project(args)) === "");
}
