import { existsSync } from "node:fs";
import { messageOf } from "../../errors.ts";
import { baselineOf, changesBetween, readMainLine, tipsFor } from "../../git/baseline.ts";
import { ownCommits } from "../../git/own-commits.ts";
import { digest, openScratch, type Scratch } from "../../git/scratch.ts";
import { type Snapshot, takeSnapshot } from "../../git/snapshot.ts";
import { MAX_NEW_FILES } from "../../git/status.ts";
import { readJson } from "../../store/files.ts";
import { type CheckoutWork, type Comparison, type Findings, findingsFile, readFindings } from "./findings.ts";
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
    const result = await compareAll(scratch, looks, readFindings(home), arrival);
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

type Seen = Snapshot & { readonly checkout: string };

async function compareAll(
  scratch: Scratch,
  looks: Map<string, Look | undefined>,
  last: Findings,
  arrival: string | undefined,
): Promise<Findings> {
  const mainLine = await readMainLine(scratch);
  const states = [...looks].map(([checkout, look]) => {
    const { head, tree, overflows } = look?.snapshot ?? {};
    return [checkout, head, tree, overflows];
  });
  const key = digest(JSON.stringify([mainLine, arrival, states.sort()]));
  if (key === last.key && last.work.every(({ problem }) => !problem)) return last;

  const head = [...looks.values()].find((look) => look?.snapshot?.isMain)?.snapshot?.head;
  let own: Findings["own"];
  if (head && arrival && head !== arrival && tipsFor(mainLine, true).includes(head)) {
    const isKnown = last.own?.arrival === arrival && last.own.commits[0] === head;
    own = isKnown ? last.own : { arrival, commits: await ownCommits(scratch, head, arrival) };
  }
  const tipsOf = (...sides: Seen[]): string[] =>
    tipsFor(
      mainLine,
      sides.some(({ isMain }) => isMain),
      own?.commits,
    );
  const seen: Seen[] = [];
  const work: CheckoutWork[] = [];
  const comparisons: Comparison[] = [];
  for (const checkout of [...looks.keys()].sort()) {
    const { snapshot, problem = "it was not looked at" } = looks.get(checkout) ?? {};
    try {
      if (!snapshot) throw new Error(problem);
      const current = { ...snapshot, checkout };
      const files = await filesOf(scratch, tipsOf(current), current);
      for (const other of seen) comparisons.push(await compare(scratch, tipsOf(other, current), other, current, last));
      work.push({ checkout, files, problem: snapshot.overflows ? OVERFLOW : undefined });
      seen.push(current);
    } catch (error) {
      work.push({ checkout, files: [], problem: messageOf(error) });
    }
  }
  return { work, comparisons, key, own };
}

async function filesOf(scratch: Scratch, tips: string[], seen: Seen): Promise<string[]> {
  const baseline = seen.head && (await baselineOf(scratch, seen.head, tips));
  if (!baseline) return seen.uncommitted.map(([path]) => path);
  const changes = await changesBetween(scratch, baseline.tree, seen.tree);
  return [...new Set(changes.flatMap(({ from, path }) => [from, path]))];
}

async function compare(scratch: Scratch, tips: string[], a: Seen, b: Seen, last: Findings): Promise<Comparison> {
  const key = digest([a.checkout, a.head, a.tree, b.checkout, b.head, b.tree, ...tips].join(" "));
  const known = last.comparisons.find((comparison) => comparison.key === key);
  if (known) return known;
  const fromA = a.head && b.head && (await baselineOf(scratch, a.head, tips, b.head));
  const fromB = a.head && b.head && (await baselineOf(scratch, b.head, tips, a.head));
  if (!fromA || !fromB) return { checkouts: [a.checkout, b.checkout], overlaps: [], key };
  const [workA, workB] = [
    { ...a, baseline: fromA.tree },
    { ...b, baseline: fromB.tree },
  ];
  const [later, earlier] = (await isBehind(scratch, fromA.fork, fromB.fork)) ? [workB, workA] : [workA, workB];
  return { checkouts: [later.checkout, earlier.checkout], overlaps: await mergeWork(scratch, later, earlier), key };
}

function isBehind(scratch: Scratch, commit: string, other: string): Promise<boolean> {
  const args = ["rev-list", "-1", commit, `^${other}`, "--"];
  return scratch.memo(args, async () => commit !== other && (await scratch.project(args)) === "");
}
