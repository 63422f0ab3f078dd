import { entriesAt, toBytes, withEntries, writeVersions } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import { type Conflict, type Merge, mergeBase, mergeTrees } from "../../git/three-way.ts";
import type { Place } from "../../store/place.ts";
import type { Side } from "../compare/findings.ts";
import { sideName } from "../side-names.ts";
import { applyResolutions, type Outcome, openPaths } from "./apply.ts";
import { type Labels, shownVersion } from "./markers.ts";
import type { Contributor, Resolution } from "./store.ts";

/** A side whose files are known. */
export type Party = Side & { readonly head: string; readonly tree: string };

/** One side, or several that merge without an open conflict. */
export interface Group {
  readonly parties: readonly Party[];
  readonly tree: string;
}

/** Two groups merged as git will merge them, with the recorded resolutions applied. */
export interface Combination extends Outcome {
  readonly groups: readonly [Group, Group];
  readonly trees: Conflict;
  readonly merge: Merge;
}

export function isParty(side: Side | undefined): side is Party {
  return Boolean(side?.head && side.tree);
}

/** A side gets another id when its worktree is removed and only its branch is left. */
export function isContributor(side: Side, { id, name }: Contributor): boolean {
  return side.id === id || sideName(side) === name;
}

/** Files that a snapshot holds only as stand-ins count as they were last committed. */
async function groupOf(scratch: Scratch, party: Party): Promise<Group> {
  const paths = party.uncopied.map(toBytes);
  const committed = await entriesAt(scratch.git, party.head, paths);
  const tree = await withEntries(
    scratch,
    party.tree,
    new Map(paths.map((path) => [path, committed.get(path) ?? null])),
  );
  return { parties: [party], tree };
}

/** Undefined if they share no history. */
export async function combine(
  scratch: Scratch,
  place: Place,
  ...groups: [Group, Group]
): Promise<Combination | undefined> {
  const [single, several] = groups.toSorted((a, b) => a.parties.length - b.parties.length) as [Group, Group];
  const heads = several.parties.map(({ head }) => head);
  const base = await mergeBase(scratch, single.parties[0]?.head ?? "", heads);
  if (!base) return undefined;
  const trees = { base, ours: groups[0].tree, theirs: groups[1].tree };
  const parties = groups.flatMap((group) => group.parties);
  const merge = await mergeTrees(scratch, trees, parties.find(({ checkout }) => checkout)?.checkout ?? place.checkout);
  // The main line stands in for a side that has landed.
  const isOwn = ({ contributors }: Resolution): boolean =>
    contributors.filter((each) => !parties.some((party) => isContributor(party, each))).length <=
    parties.filter(({ kind }) => kind === "main").length;
  return { groups, trees, merge, ...(await applyResolutions(scratch, place, merge, { isOwn })) };
}

/** The merged files, with markers where conflicts remain. */
export async function treeOf(
  scratch: Scratch,
  { merge, files }: Pick<Combination, "merge" | "files">,
  labels: Labels,
): Promise<string> {
  const shown = [...files].map(([path, state]) => [path, shownVersion(state, labels)] as const);
  const versions = shown.map(([, version]) => version);
  const entryOf = await writeVersions(scratch, scratch.git, versions);
  return withEntries(scratch, merge.tree, new Map(shown.map(([path, version]) => [path, entryOf(version)])));
}

/** Starts from the first party, and takes in each of the others that merges with no open conflict. */
export async function gather(scratch: Scratch, place: Place, first: Party, others: readonly Party[]): Promise<Group> {
  let group = await groupOf(scratch, first);
  // One that clashes now may fit once the party that its resolution builds on is in.
  for (let size = 0; size < group.parties.length; ) {
    size = group.parties.length;
    for (const party of others) {
      if (group.parties.includes(party)) continue;
      const combination = await combine(scratch, place, group, await groupOf(scratch, party));
      if (!combination || openPaths(combination).length > 0) continue;
      group = { parties: [...group.parties, party], tree: await treeOf(scratch, combination, ["", ""]) };
    }
  }
  return group;
}
