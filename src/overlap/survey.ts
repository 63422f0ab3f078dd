import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.ts";
import { baselineOf, changesBetween, type MainLine, readMainLine, tipsFor } from "./baseline.ts";
import { type FileOverlap, mergeWork } from "./merge.ts";
import { digest, openScratch, type Scratch } from "./scratch.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

export interface CheckoutWork {
  readonly checkout: string;
  /** Every file that its commits and uncommitted changes touch. */
  readonly files: string[];
  readonly uncommitted: Snapshot["uncommitted"];
  /** Why some or all of it was not compared. */
  readonly problem?: string | undefined;
}

export interface Comparison {
  /** In the order of each overlap's sides. */
  readonly checkouts: [string, string];
  readonly overlaps: FileOverlap[];
  /** All that the result depends on. */
  readonly key: string;
}

/** What the checkouts change, and where they meet. Pairs that could not be compared are absent. */
export interface Survey {
  readonly work: CheckoutWork[];
  readonly comparisons: Comparison[];
}

/** The latest look at one checkout, by whichever process. */
export interface Look {
  readonly startedAt: number;
  readonly cost: number;
  readonly snapshot?: Snapshot;
  readonly problem?: string;
}

export function surveyFile(home: string): string {
  return join(home, "survey.json");
}

export function readSurvey(home: string): Survey {
  return load<Survey>(surveyFile(home)) ?? { work: [], comparisons: [] };
}

/**
 * Looks again at each checkout that `isStale` picks, compares them all, and leaves the result for other processes.
 * These work side by side without a lock: every file is replaced whole, and a result that was overtaken is redone.
 */
export async function survey(
  home: string,
  checkouts: readonly string[],
  isStale: (checkout: string, look: Look) => boolean = () => true,
): Promise<Survey> {
  const scratch = await openScratch(home, checkouts.find(existsSync) ?? home);
  const lookFile = (checkout: string): string => join(scratch.dir, `look-${digest(checkout)}.json`);
  for (const checkout of checkouts) {
    const last = load<Look>(lookFile(checkout));
    if (last && !isStale(checkout, last)) continue;
    const look = await lookAt(scratch, checkout, last);
    const rival = load<Look>(lookFile(checkout))?.startedAt ?? 0;
    if (rival <= look.startedAt || rival > Date.now()) save(lookFile(checkout), look);
  }
  const readLooks = (): Look[] => checkouts.map((path) => load<Look>(lookFile(path)) ?? { startedAt: 0, cost: 0 });
  const state = (looks: Look[]): string => looks.map((look) => look.snapshot?.fingerprint).join();
  for (let round = 1; ; round++) {
    const looks = readLooks();
    const last = readSurvey(home);
    const result = await compareAll(scratch, new Map(checkouts.map((path, at) => [path, looks[at] as Look])), last);
    if (state(readLooks()) !== state(looks)) {
      if (round < 4) continue;
    } else if (JSON.stringify(result) !== JSON.stringify(readSurvey(home))) save(surveyFile(home), result);
    return result;
  }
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

async function compareAll(scratch: Scratch, looks: Map<string, Look>, last: Survey): Promise<Survey> {
  const mainLine = await readMainLine(scratch);
  const seen: Seen[] = [];
  const work: CheckoutWork[] = [];
  const comparisons: Comparison[] = [];
  for (const checkout of [...looks.keys()].sort()) {
    const { snapshot, problem } = looks.get(checkout) as Look;
    try {
      if (!snapshot) throw new Error(problem);
      const current = { ...snapshot, checkout };
      const files = await filesOf(scratch, mainLine, current);
      for (const other of seen) comparisons.push(await compare(scratch, mainLine, other, current, last));
      const overflow = snapshot.overflows ? "it has too many new files, so only tracked ones were compared" : undefined;
      work.push({ checkout, files, uncommitted: snapshot.uncommitted, problem: overflow });
      seen.push(current);
    } catch (error) {
      work.push({ checkout, files: [], uncommitted: snapshot?.uncommitted ?? [], problem: messageOf(error) });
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

async function compare(scratch: Scratch, mainLine: MainLine, a: Seen, b: Seen, last: Survey): Promise<Comparison> {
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

function load<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

let drafts = 0;

function save(file: string, value: object): void {
  const draft = `${file}.${process.pid}-${drafts++}`;
  try {
    writeFileSync(draft, JSON.stringify(value));
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
