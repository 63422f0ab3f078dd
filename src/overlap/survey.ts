import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.ts";
import { readJson, replaceFile } from "../store/files.ts";
import { baselineOf, changesBetween, type MainLine, readMainLine, tipsFor } from "./baseline.ts";
import { type CheckoutWork, type Comparison, type Findings, findingsFile, readFindings } from "./findings.ts";
import { mergeWork } from "./merge.ts";
import { digest, openScratch, type Scratch, scratchFolder } from "./scratch.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { MAX_NEW_FILES } from "./status.ts";

/** The latest look at one checkout, by whichever process. */
export interface Look {
  readonly startedAt: number;
  /** In ms. */
  readonly cost: number;
  readonly snapshot?: Snapshot;
  readonly problem?: string;
}

const OVERFLOW = `it has over ${MAX_NEW_FILES} untracked files, so only tracked ones were compared`;

export function lastLook(home: string, checkout: string): Look | undefined {
  return readJson(lookFile(scratchFolder(home), checkout));
}

/**
 * Looks again at the `stale` checkouts and at any not seen yet, compares them all, and leaves the result for other
 * processes. These need no lock: every file is replaced whole, and a result that was overtaken is made again.
 */
export async function survey(home: string, checkouts: readonly string[], stale = checkouts): Promise<Findings> {
  const scratch = await openScratch(home, checkouts.find(existsSync) ?? home);
  const lookOf = (checkout: string): Look | undefined => readJson(lookFile(scratch.dir, checkout));
  const save = (file: string, value: object): void => {
    // A project that was deleted meanwhile must not come back as an empty shell.
    if (existsSync(scratch.dir)) replaceFile(file, JSON.stringify(value));
  };
  for (const checkout of checkouts) {
    const last = lookOf(checkout);
    if (last && !stale.includes(checkout)) continue;
    const look = await lookAt(scratch, checkout, last);
    const rival = lookOf(checkout)?.startedAt ?? 0;
    if (rival <= look.startedAt || rival > Date.now()) save(lookFile(scratch.dir, checkout), look);
  }
  const readLooks = (): Map<string, Look | undefined> => new Map(checkouts.map((path) => [path, lookOf(path)]));
  const state = (looks: Map<string, Look | undefined>): string =>
    [...looks.values()].map((look) => look?.snapshot?.fingerprint).join();
  for (let round = 1; ; round++) {
    const looks = readLooks();
    const result = await compareAll(scratch, looks, readFindings(home));
    if (state(readLooks()) !== state(looks)) {
      if (round < 4) continue;
    } else if (JSON.stringify(result) !== JSON.stringify(readFindings(home))) save(findingsFile(home), result);
    return result;
  }
}

/** The files that differ between two commits. */
export async function committedBetween(home: string, checkout: string, from: string, to: string): Promise<string[]> {
  const changes = await changesBetween(await openScratch(home, checkout), from, to);
  return changes.flatMap((change) => [change.from, change.path]);
}

function lookFile(folder: string, checkout: string): string {
  return join(folder, `look-${digest(checkout)}.json`);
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

async function compareAll(scratch: Scratch, looks: Map<string, Look | undefined>, last: Findings): Promise<Findings> {
  const mainLine = await readMainLine(scratch);
  const seen: Seen[] = [];
  const work: CheckoutWork[] = [];
  const comparisons: Comparison[] = [];
  for (const checkout of [...looks.keys()].sort()) {
    const { snapshot, problem = "it was not looked at" } = looks.get(checkout) ?? {};
    try {
      if (!snapshot) throw new Error(problem);
      const current = { ...snapshot, checkout };
      const files = await filesOf(scratch, mainLine, current);
      for (const other of seen) comparisons.push(await compare(scratch, mainLine, other, current, last));
      work.push({ checkout, files, problem: snapshot.overflows ? OVERFLOW : undefined });
      seen.push(current);
    } catch (error) {
      work.push({ checkout, files: [], problem: messageOf(error) });
    }
  }
  return { work, comparisons };
}

async function filesOf(scratch: Scratch, mainLine: MainLine, seen: Seen): Promise<string[]> {
  const baseline = seen.head && (await baselineOf(scratch, seen.head, tipsFor(mainLine, seen.isMain)));
  if (!baseline) return seen.uncommitted.map(([path]) => path);
  const changes = await changesBetween(scratch, baseline.tree, seen.tree);
  return [...new Set(changes.flatMap(({ from, path }) => [from, path]))];
}

async function compare(scratch: Scratch, mainLine: MainLine, a: Seen, b: Seen, last: Findings): Promise<Comparison> {
  const tips = tipsFor(mainLine, a.isMain || b.isMain);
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
