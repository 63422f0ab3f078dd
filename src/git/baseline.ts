import { type Change, PATCH, parseChanges, parsePatches, RAW, weigh } from "./diffs.ts";
import { linesOf, logInput } from "./run.ts";
import type { Scratch } from "./scratch.ts";
import { isKhalaFile } from "./status.ts";

/** The commits that are no session's own work. */
interface MainLine {
  readonly tips: readonly string[];
  /** The main checkout's branch, whatever its name. Worktrees are cut from it, yet a session there may work on it. */
  readonly checkedOut: string | undefined;
}

/** What a checkout's own work is measured from. */
export interface Baseline {
  /** Where it last met the main line or its sibling. */
  readonly fork: string;
  readonly tree: string;
}

const USUAL_NAMES = ["main", "master", "trunk", "develop"];

export async function readMainLine({ project }: Scratch): Promise<MainLine> {
  const patterns = ["refs/heads", ...[...USUAL_NAMES, "HEAD"].map((name) => `refs/remotes/*/${name}`)];
  const format = "--format=%(objectname) %(refname) %(symref:lstrip=3) %(HEAD)";
  const refs = linesOf(await project(["for-each-ref", format, ...patterns])).map((line) => line.split(" "));
  const names = [...USUAL_NAMES, ...refs.map(([, , target]) => target)].map((name) => `refs/heads/${name}`);
  const tips = refs.filter(([, ref = ""]) => ref.startsWith("refs/remotes/") || names.includes(ref));
  return {
    tips: [...new Set(tips.map(([commit = ""]) => commit))],
    checkedOut: refs.find(([, , , mark]) => mark === "*")?.[0],
  };
}

/** The main line as it counts between checkouts. If one is the main checkout, it ends before the `ownCommits` there. */
export function tipsFor({ tips, checkedOut }: MainLine, withMainCheckout: boolean, own: string[] = []): string[] {
  const all = checkedOut && (!withMainCheckout || tips.length === 0) ? [...tips, checkedOut] : tips;
  return [...new Set(all.map((tip) => (withMainCheckout && own.includes(tip) ? (own.at(-1) as string) : tip)))];
}

/** Undefined where `head` shares no history with the main line or the sibling. */
export function baselineOf(
  scratch: Scratch,
  head: string,
  tips: readonly string[],
  sibling?: string,
): Promise<Baseline | undefined> {
  const others = sibling ? [...tips, sibling] : tips;
  return scratch.memo(["baseline", head, ...others], async () => {
    if (others.length === 0) return undefined;
    const forks = linesOf(await scratch.project(["merge-base", "--all", head, ...others], { mayDiffer: true }));
    const [fork] = forks;
    if (!fork) return undefined;
    const tree = await scratch.memo(["landed", head, ...forks, "/", ...tips], async () => {
      const shared = await combine(scratch, forks);
      return fork === head ? shared : withLandedWork(scratch, shared, head, tips);
    });
    return { fork, tree };
  });
}

/** A branch that was cut from its sibling and then took in the main line has two forks. */
async function combine(scratch: Scratch, [first = "", second]: string[]): Promise<string> {
  if (!second) return (await scratch.git(["rev-parse", `${first}^{tree}`])).trim();
  return linesOf(await scratch.git(["merge-tree", "--write-tree", first, second], { mayDiffer: true }))[0] ?? "";
}

/** A squash or rebase merge leaves no trace in the graph, so each file's commits are looked for by their weight. */
async function withLandedWork(scratch: Scratch, tree: string, head: string, tips: readonly string[]): Promise<string> {
  const work = await changesBetween(scratch, tree, head);
  const copies = await history(scratch, [...tips, `^${head}`], [...new Set(work.flatMap((c) => [c.from, c.path]))]);
  if (copies.size === 0) return tree;
  const own = await history(scratch, [head, ...tips.map((tip) => `^${tip}`)], [...copies.keys()]);
  const whole = ["diff-tree", "--no-renames", tree, head];
  const patches = parsePatches(await scratch.git([...whole, ...PATCH]));
  const entries: string[] = [];
  for (const change of parseChanges(await scratch.git([...whole, ...RAW]))) {
    const steps = own.get(change.path) ?? [];
    const landed = countLanded(weigh(patches, change), steps, copies.get(change.path) ?? []);
    if (landed === 0) continue;
    const next = steps[landed];
    const version = next ? `${next.modeBefore} ${next.before}` : `${change.modeAfter} ${change.after}`;
    entries.push(`${version}\t${change.path}\0`);
  }
  if (entries.length === 0) return tree;
  return scratch.withIndex(async (index) => {
    const env = { GIT_INDEX_FILE: index };
    await scratch.git(["read-tree", tree], { env });
    await scratch.git(["update-index", "--add", "--replace", "-z", "--index-info"], { env, input: entries.join("") });
    return (await scratch.git(["write-tree", "--missing-ok"], { env })).trim();
  });
}

type Step = Change & { readonly weight: number };

/** How many of a file's own steps the main line has: after a copy of the first few, what is left weighs as the rest. */
function countLanded(weight: number, steps: Step[], copies: Step[]): number {
  const landedAt = new Map<number, number>([[0, steps.length]]);
  let rest = 0;
  for (let index = steps.length - 1; index > 0; index--) {
    rest += steps[index]?.weight ?? 0;
    if (!landedAt.has(rest)) landedAt.set(rest, index);
  }
  let left = weight;
  let landed = 0;
  for (const copy of copies) {
    const count = landedAt.get(left - copy.weight) ?? 0;
    if (count > landed) [left, landed] = [left - copy.weight, count];
  }
  return landed;
}

/** Each file's changes, oldest first. */
async function history(scratch: Scratch, range: string[], paths: string[]): Promise<Map<string, Step[]>> {
  const steps = new Map<string, Step[]>();
  if (paths.length === 0) return steps;
  const log = (format: string[]): Promise<string> =>
    scratch.project(["log", "--reverse", "--no-merges", "--no-renames", "-1000", "--format=", ...format, "--stdin"], {
      input: logInput(range, paths),
    });
  const changes = parseChanges(await log(RAW));
  const patches = parsePatches(changes.length > 0 ? await log(PATCH) : "");
  for (const change of changes) {
    steps.set(change.path, [...(steps.get(change.path) ?? []), { ...change, weight: weigh(patches, change) }]);
  }
  return steps;
}

export function changesBetween(scratch: Scratch, from: string, to: string): Promise<Change[]> {
  const args = ["diff-tree", "-M", ...RAW, from, to];
  return scratch.memo(args, async () =>
    from === to ? [] : parseChanges(await scratch.git(args)).filter(({ path }) => !isKhalaFile(path)),
  );
}
