import { asGitSeesIt, type Baseline, baselineOf } from "../../git/baseline.ts";
import { nameOf } from "../../git/edit-tree.ts";
import { isBehind } from "../../git/main-line.ts";
import { withKnownLines } from "../../git/masked.ts";
import { digest, type Scratch } from "../../git/scratch.ts";
import { uncommittedIn } from "../../git/snapshot.ts";
import { pathList } from "../../text/lists.ts";
import type { Comparison } from "./findings.ts";
import { findLandings } from "./landings.ts";
import { type Merged, mergeWork, type Work } from "./merge.ts";
import { contentOf } from "./scans.ts";
import { type Setting, type Source, tipsOf } from "./sides.ts";
import { mergeSubmodules } from "./submodules.ts";

const LANDING_UNKNOWN = "this partial clone has not fetched the commits that tell which work has landed";

/** Both must have a tree, and only `b` may be the main line. `known` has earlier results by their key. */
export async function comparePair(
  setting: Setting,
  a: Source,
  b: Source,
  known: ReadonlyMap<string, Comparison>,
): Promise<Comparison> {
  const { scratch } = setting;
  const isWithMain = b.side.kind === "main";
  const [fromA, fromB] = await (isWithMain ? baselinesWithMain(setting, a, b) : baselinesBetween(setting, a, b));
  const states = [a, b].map(({ side, snapshot }) => [side.id, snapshot ? contentOf(snapshot) : side.head]);
  const key = digest(JSON.stringify([states, fromA, fromB, scratch.fetched]));
  const earlier = known.get(key);
  // The key does not cover every remedy, such as a fetch in a submodule.
  if (earlier && !earlier.problem) return earlier;
  if (!fromA || !fromB) {
    // A main line that has nothing to do with this work, beside one that has, is never merged with it.
    const isUnrelated = isWithMain && a.side.baseline && !scratch.isShallow;
    const problem = isUnrelated ? undefined : "they have no commit in common";
    return { sides: [a.side.id, b.side.id], baselines: null, overlaps: [], problem, key };
  }

  const workOf = (source: Source, { tree }: Baseline): Source & Work => ({
    ...source,
    checkout: source.side.checkout,
    baseline: tree,
    tree: source.side.tree as string,
  });
  const isSwapped = !isWithMain && (await isBehind(scratch, fromA.fork, fromB.fork));
  const [ours, theirs] = isSwapped ? [workOf(b, fromB), workOf(a, fromA)] : [workOf(a, fromA), workOf(b, fromB)];
  const merged = [await mergeMasked(scratch, ours, theirs), ...(await mergeSubmodules(scratch, ours, theirs))];
  // Sharing a file with the main line is what every branch does.
  const overlaps = merged.flatMap((each) => each.overlaps).filter(({ conflict }) => conflict || !isWithMain);
  const problems = [...merged.map(({ problem }) => problem), unreadByBoth(a, b)];
  if (isWithMain && (fromA.isLandingUnknown || fromB.isLandingUnknown)) problems.push(LANDING_UNKNOWN);
  return {
    sides: [ours.side.id, theirs.side.id],
    baselines: [ours.baseline, theirs.baseline],
    overlaps,
    problem: problems.filter(Boolean).join("; ") || undefined,
    landings: isWithMain && overlaps.length > 0 ? await findLandings(setting, a.side, b.side, overlaps) : undefined,
    key,
  };
}

/** A conflict in a masked file is merged again with the lines that the other side has committed. */
async function mergeMasked(scratch: Scratch, ours: Source & Work, theirs: Source & Work): Promise<Merged> {
  const merged = await mergeWork(scratch, ours, theirs);
  const inConflict = merged.overlaps
    .flatMap(({ conflict, sides }) => (conflict ? sides : []))
    .map(({ path }) => nameOf(path));
  const unmask = async (work: Source & Work, other: Work): Promise<Work> => {
    const masked = work.snapshot?.files.flatMap(({ name, uncopied }) => (uncopied === "masked" ? name : [])) ?? [];
    const names = masked.filter((name) => inConflict.includes(name));
    return { ...work, tree: await withKnownLines(scratch, work.tree, names, [work.baseline, other.tree]) };
  };
  const [first, second] = [await unmask(ours, theirs), await unmask(theirs, ours)];
  return first.tree === ours.tree && second.tree === theirs.tree ? merged : mergeWork(scratch, first, second);
}

async function baselinesBetween(setting: Setting, a: Source, b: Source): Promise<(Baseline | undefined)[]> {
  const [{ scratch }, tips, ours, theirs] = [setting, tipsOf(setting, a, b), a.side.head, b.side.head];
  if (!ours || !theirs) return [];
  return [await baselineOf(scratch, ours, tips, theirs), await baselineOf(scratch, theirs, tips, ours)];
}

/** The main line's work is all that it has and the side lacks. */
async function baselinesWithMain(setting: Setting, own: Source, main: Source): Promise<(Baseline | undefined)[]> {
  const { scratch, mainLine } = setting;
  const [{ head, branch, tree }, tip] = [own.side, main.side.head];
  if (!head || !tip || !tree) return [];
  const theirs = await baselineOf(scratch, head, [tip]);
  // On the main line's own branch, the commits that are not pushed yet have to be merged too.
  const isOnMainLine = branch !== null && mainLine.names.includes(branch);
  const ours = isOnMainLine ? theirs : await baselineOf(scratch, head, tipsOf(setting, own));
  return [ours && (await asGitSeesIt(scratch, ours, tree)), theirs && (await asGitSeesIt(scratch, theirs, tree))];
}

/** Huge files of different sizes are known to differ. Of the same size, nothing is known. */
function unreadByBoth({ snapshot: ours }: Source, { snapshot: theirs }: Source): string | undefined {
  const unread = ours ? [...uncommittedIn(ours)].filter(([, { uncopied }]) => uncopied === "unread") : [];
  const paths = unread.flatMap(([path, { id }]) => (theirs && uncommittedIn(theirs).get(path)?.id === id ? path : []));
  return paths.length > 0 ? `both change ${pathList(paths)}, which is too large to read` : undefined;
}
