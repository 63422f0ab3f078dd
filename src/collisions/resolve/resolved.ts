import { toBytes } from "../../git/objects.ts";
import { digest, type Scratch } from "../../git/scratch.ts";
import type { Place } from "../../store/place.ts";
import { isShownBy } from "../breaks/as-overlaps.ts";
import type { Break } from "../breaks/break.ts";
import { findBreaks } from "../breaks/find.ts";
import type { Comparison, Side } from "../compare/findings.ts";
import type { FileOverlap } from "../compare/merge.ts";
import { type Combination, combine, gather, isContributor, isParty, type Party, treeOf } from "./combine.ts";
import { isBreak } from "./partners.ts";
import type { Resolution } from "./store.ts";

/** Marks the comparison's conflicts that recorded resolutions settle. Runs git only if one may, and something changed. */
export async function markResolved(
  scratch: Scratch,
  place: Place,
  resolutions: readonly Resolution[],
  sides: readonly Side[],
  comparison: Comparison,
): Promise<Comparison> {
  const [a, b] = comparison.sides.map((id) => sides.find((side) => side.id === id));
  const conflicts = comparison.overlaps.filter(({ conflict }) => conflict);
  if (conflicts.length === 0 || !isParty(a) || !isParty(b)) return comparison;
  const paths = new Set(conflicts.flatMap(pathsOf));
  const isOfBoth = ({ contributors }: Resolution): boolean =>
    [a, b].every((side) => contributors.some((each) => isContributor(side, each)));
  const related = resolutions.filter(
    (each) => isOfBoth(each) || [...each.conflicts, ...each.covers.map(toBytes)].some((path) => paths.has(path)),
  );
  const lineUps = related.length > 0 ? [[[a], [b]], ...related.flatMap((each) => lineUpsOf(each, sides, a, b))] : [];
  const key = digest(JSON.stringify([related.map(({ id }) => id), lineUps.flat(2).map(({ tree }) => tree)]));
  if (key === comparison.resolutions?.key) return comparison;

  const settled = new Set<FileOverlap>();
  for (const [[ours, ...allies] = [], [theirs, ...others] = []] of lineUps) {
    if (!ours || !theirs || settled.size === conflicts.length) continue;
    const groups = [await gather(scratch, place, ours, allies), await gather(scratch, place, theirs, others)] as const;
    const merged = groups.flatMap(({ parties }) => parties);
    const combination = merged.includes(a) && merged.includes(b) && (await combine(scratch, place, ...groups));
    if (!combination) continue;
    const mayBeMended = conflicts.some(isBreak) && combination.applied.length > 0;
    const broken = mayBeMended ? await stillBroken(scratch, comparison, [a, b], combination) : undefined;
    for (const overlap of conflicts) if (isSettled(overlap, combination, broken)) settled.add(overlap);
  }
  const overlaps = comparison.overlaps.map((overlap) => ({ ...overlap, resolved: settled.has(overlap) }));
  const latest = related.find(isOfBoth) ?? related[0];
  return { ...comparison, overlaps, resolutions: { key, latest: latest?.id, by: latest?.by } };
}

function pathsOf({ sides }: FileOverlap): string[] {
  return sides.map(({ path }) => toBytes(path));
}

/** The groups of a resolution among three or more, if it has `a` and `b` on opposite sides. */
function lineUpsOf({ contributors }: Resolution, sides: readonly Side[], a: Party, b: Party): Party[][][] {
  // A contributor that has no work of its own left has landed, so the main line has that work.
  const main = [a, b, ...sides].find(({ kind }) => kind === "main");
  const groups = [0, 1].map((group) => {
    const members = contributors
      .filter((each) => each.group === group)
      .map((each) => sides.find((side) => isContributor(side, each) && side.files.length > 0) ?? main);
    return [...new Set(members)].filter(isParty);
  });
  const isOpposed = groups.some((group, index) => group.includes(a) && groups[1 - index]?.includes(b));
  return isOpposed && groups.flat().length > 2 ? [groups] : [];
}

/** The clashes of names and numbers that the resolutions leave in the merged files. */
async function stillBroken(
  scratch: Scratch,
  { baselines }: Comparison,
  [a, b]: [Party, Party],
  combination: Combination,
): Promise<Break[] | undefined> {
  if (!baselines) return undefined;
  const merged = await treeOf(scratch, combination, ["", ""]);
  return findBreaks(
    scratch,
    { baseline: baselines[0], tree: a.tree, checkout: a.checkout ?? undefined },
    { baseline: baselines[1], tree: b.tree, checkout: b.checkout ?? undefined },
    merged,
  );
}

function isSettled(overlap: FileOverlap, { groups, merge, files, hasClashes }: Combination, broken?: Break[]): boolean {
  const paths = pathsOf(overlap);
  const uncopied = groups.flatMap(({ parties }) => parties.flatMap((party) => party.uncopied.map(toBytes)));
  if (hasClashes || paths.some((path) => uncopied.includes(path))) return false;
  if (isBreak(overlap)) return broken !== undefined && !broken.some((found) => isShownBy(found, overlap));
  const named = paths.filter((path) => merge.unmerged.has(path));
  // Git files a conflict of folders or renames under a name that neither side has.
  const stops = named.length > 0 ? named : [...merge.unmerged.keys()];
  return stops.length > 0 && stops.every((path) => files.get(path)?.kind === "merged");
}
