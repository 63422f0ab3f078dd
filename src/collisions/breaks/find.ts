import { runMergeTree } from "../../git/merge-tree.ts";
import type { Scratch } from "../../git/scratch.ts";
import type { Work } from "../compare/merge.ts";
import type { Break } from "./break.ts";
import { duplicates } from "./duplicates.ts";
import { type Facts, factsOf } from "./facts.ts";
import { packageDuplicates } from "./go-packages.ts";
import { movedFiles } from "./moved-files.ts";
import { sameNumbers } from "./numbers.ts";
import { removedLocals } from "./removed-locals.ts";
import { removedNames } from "./removed-names.ts";
import { renamedMembers } from "./renamed-members.ts";
import { unexportedNames } from "./unexported.ts";

/**
 * What would break although git merges it cleanly, with each break's parts in the order of the arguments. Git is
 * started once for each side's diff, and for the pair only where the two diffs have a name or number in common.
 * `merged` is a tree that holds both sides' work, such as a resolution. What is mended there is left out.
 */
export async function findBreaks(scratch: Scratch, ours: Work, theirs: Work, merged?: string): Promise<Break[]> {
  if (ours.baseline === ours.tree || theirs.baseline === theirs.tree) return [];
  const [a, b] = [await factsOf(scratch, ours), await factsOf(scratch, theirs)];
  const reversed = (found: Break): Break => ({ ...found, parts: [found.parts[1], found.parts[0]] });
  const merge = (): Promise<string> => mergedTree(scratch, ours, theirs);
  const breaks = [
    ...(await missing(a, b)),
    ...(await missing(b, a)).map(reversed),
    ...(await duplicates(a, b, merge)),
    ...(await packageDuplicates(a, b, merge)),
    ...(await sameNumbers(a, b)),
  ];
  if (!merged || breaks.length === 0) return breaks;
  const result = await factsOf(scratch, { baseline: ours.baseline, tree: merged });
  const remaining: Break[] = [];
  for (const found of breaks) if (await found.standsIn(result)) remaining.push(found);
  return remaining;
}

/** Where a whole file is gone, its names are not listed as well. */
async function missing(remover: Facts, user: Facts): Promise<Break[]> {
  const files = await movedFiles(remover, user);
  const pairOf = ({ parts }: Break): string => parts.map(({ path }) => path).join("\0");
  const reported = new Set(files.map(pairOf));
  const names = [...(await removedNames(remover, user)), ...(await removedLocals(remover, user))];
  const isSame = (a: Break, b: Break): boolean => a.name === b.name && a.parts[1].path === b.parts[1].path;
  for (const found of [...(await renamedMembers(remover, user)), ...(await unexportedNames(remover, user))]) {
    if (!names.some((other) => isSame(other, found))) names.push(found);
  }
  return [...files, ...names.filter((found) => !reported.has(pairOf(found)))];
}

function mergedTree(scratch: Scratch, ours: Work, theirs: Work): Promise<string> {
  return scratch.memo(["merged", ours.baseline, ours.tree, theirs.tree], async () => {
    const checkout = ours.checkout ?? theirs.checkout;
    const [tree] = await runMergeTree(scratch, [ours.baseline, ours.tree, theirs.tree], checkout, "--no-messages");
    return tree as string;
  });
}
