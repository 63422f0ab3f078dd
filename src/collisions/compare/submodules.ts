import { treeOf } from "../../git/edit-tree.ts";
import { missingObjects } from "../../git/merge-tree.ts";
import type { Scratch } from "../../git/scratch.ts";
import { type Snapshot, uncommittedIn } from "../../git/snapshot.ts";
import { submoduleCommit } from "../../git/submodules.ts";
import { inline } from "../../text/quote.ts";
import { type FileSide, type Merged, mergeWork, type Work } from "./merge.ts";

type Scanned = Work & { readonly snapshot?: Snapshot | undefined };

/** A merge sees only a submodule's commit, so uncommitted edits inside one are merged apart. */
export async function mergeSubmodules(scratch: Scratch, ours: Scanned, theirs: Scanned): Promise<Merged[]> {
  const all = [ours, theirs].flatMap(({ snapshot }) => snapshot?.submodules ?? []);
  const results: Merged[] = [];
  for (const path of new Set(all.filter((each) => uncommittedIn(each).size > 0).map((each) => each.path))) {
    const inner = scratch.borrowing(all.filter((each) => each.path === path).map(({ objects }) => objects));
    const [a, b] = [await within(scratch, ours, path), await within(scratch, theirs, path)];
    if (!a || !b || a.baseline === a.tree || b.baseline === b.tree) continue;
    if ((await missingObjects(inner, [a.baseline, a.tree, b.baseline, b.tree])).size > 0) {
      results.push({
        overlaps: [],
        problem: `the submodule ${inline(path, 120)} has not fetched one of their commits`,
      });
      continue;
    }
    const [first, second] = [await asTrees(inner, a), await asTrees(inner, b)];
    const below = (side: FileSide): FileSide => ({ ...side, path: `${path}/${side.path}` });
    for (const merged of [await mergeWork(inner, first, second), ...(await mergeSubmodules(inner, first, second))]) {
      const overlaps = merged.overlaps.map((overlap) => ({
        ...overlap,
        sides: [below(overlap.sides[0]), below(overlap.sides[1])] as [FileSide, FileSide],
      }));
      results.push({ ...merged, overlaps });
    }
  }
  return results;
}

/** A side's work inside a submodule, from commit to commit unless it has uncommitted changes. */
async function within(scratch: Scratch, work: Scanned, path: string): Promise<Scanned | undefined> {
  const snapshot = work.snapshot?.submodules.find((each) => each.path === path);
  const commit = await submoduleCommit(scratch, work.tree, path);
  const baseline = (await submoduleCommit(scratch, work.baseline, path)) ?? commit;
  const tree = snapshot && uncommittedIn(snapshot).size > 0 ? snapshot.tree : commit;
  if (!baseline || !tree) return undefined;
  return { checkout: work.checkout && `${work.checkout}/${path}`, baseline, tree, snapshot };
}

async function asTrees(scratch: Scratch, work: Scanned): Promise<Scanned> {
  return { ...work, baseline: await treeOf(scratch, work.baseline), tree: await treeOf(scratch, work.tree) };
}
