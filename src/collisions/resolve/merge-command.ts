import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { type Stages, toText, type Version, writeVersions } from "../../git/objects.ts";
import { type Operation, operationIn, operationOrSquashIn } from "../../git/operations.ts";
import { rebaseEnds, StoppedRebase } from "../../git/rebase.ts";
import { openScratch, type Scratch } from "../../git/scratch.ts";
import { mergeBase, mergeTrees } from "../../git/three-way.ts";
import { abortMerge, type Staging, StoppedMerge, startMerge } from "../../git/user-merge.ts";
import type { Place } from "../../store/place.ts";
import { pathList } from "../../text/lists.ts";
import { applyResolutions, type Outcome } from "./apply.ts";
import { hasClash } from "./clash.ts";
import { type FileState, isSameState, sideOf } from "./file-state.ts";
import { shownVersion } from "./markers.ts";
import { planRebase } from "./rebase.ts";
import { listResolutions, type Resolution, resolutionsFolder } from "./store.ts";

/** What `khala merge` did. */
export interface MergeResult {
  /** The files that recorded resolutions settled or changed. They are staged. */
  readonly resolved: string[];
  /** The files that are still unmerged. */
  readonly conflicts: string[];
  /** What git has stopped in, and the user is to finish. Null if there is nothing to finish. */
  readonly operation: Operation | null;
  /** In a rebase, the ids of the later commits that will be replayed with their part of the resolution. */
  readonly adjusted: string[];
  /** Why a recorded resolution was not applied. */
  readonly remarks: string[];
}

/** Merges `ref` into the checkout, or else takes over where git has stopped, and stages the recorded resolutions. */
export async function mergeWithResolutions(place: Place, ref?: string): Promise<MergeResult> {
  const { checkout, git } = place;
  if (!git)
    throw new KhalaError("unavailable", `${checkout} is not in a git repository, so there is nothing to merge.`);
  if (ref !== undefined) {
    const unfinished = await operationIn(git.folder);
    if (unfinished) {
      const remedy = `Run \`khala merge\` without a branch to go on with it, or \`git ${unfinished} --abort\`.`;
      throw new KhalaError("bad-input", `A ${unfinished} is in progress here. ${remedy}`);
    }
    await startMerge(checkout, git.folder, ref);
  }
  const operation = (await operationOrSquashIn(git.folder)) ?? null;
  const nothing = { resolved: [], conflicts: [], operation: null, adjusted: [], remarks: [] };
  if (ref !== undefined && operation !== "merge") return nothing;
  const stopped = await StoppedMerge.read(checkout);
  if (!operation && stopped.unmerged.size === 0) {
    const remedy = "Name the branch to merge: khala merge BRANCH.";
    throw new KhalaError("bad-input", `Git has not stopped in a merge, rebase or cherry-pick here. ${remedy}`);
  }
  const untouched = { ...nothing, conflicts: [...stopped.unmerged.keys()].map(toText), operation };
  if (listResolutions(place).length === 0) return untouched;

  const folder = mkdtempSync(join(resolutionsFolder(place), "work-"));
  try {
    const scratch = await openScratch(folder, checkout);
    return { ...untouched, ...(await stageResolutions(scratch, place, stopped, ref)) };
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function stageResolutions(
  scratch: Scratch,
  place: Place,
  stopped: StoppedMerge,
  ref: string | undefined,
): Promise<Partial<MergeResult>> {
  const merge = await stopped.asMerge(scratch);
  const rebase = place.git && (await StoppedRebase.read(place.checkout, place.git.folder));
  const plan =
    rebase && merge.unmerged.size > 0 ? await planRebase(scratch, place, merge, await rebase.picks()) : undefined;
  // The commits have the resolutions in them already.
  if (!plan && rebase?.isRewritten) return {};
  const only = plan ? undefined : await resolutionsOfRebase(scratch, place);
  const outcome = plan?.outcome ?? (await applyResolutions(scratch, place, merge, { only }));
  // Git would replay the later commits without stopping, and the repairs to them would be lost.
  if (only && outcome.hasClashes) return { remarks: [SPANS_COMMITS] };

  const staging = await stagingOf(scratch, stopped, outcome, ref ?? "incoming");
  const obstacles = await stopped.obstacles(scratch, staging, ref !== undefined);
  if (obstacles.length > 0) {
    const cause = `The recorded resolution changes ${pathList(obstacles.map(toText))}, where you have uncommitted work.`;
    if (ref !== undefined) await abortMerge(place.checkout);
    const remedy =
      ref === undefined
        ? "Nothing was changed. Set that work aside (`git checkout --merge FILE` brings a conflict back as git left it) and run this again, or finish by hand."
        : "Nothing was merged. Commit it or set it aside, and run this again.";
    if (ref === undefined && stopped.unmerged.size > 0) return { remarks: [`${cause} ${remedy}`] };
    throw new KhalaError("unavailable", `${cause} ${remedy}`);
  }
  // First, since git refuses to go on for as long as the index has conflicts.
  if (plan) await rebase?.replace(scratch, plan.later);
  if (staging.size > 0) await stopped.stage(scratch, staging);
  const isOpen = (path: string): boolean => outcome.files.get(path)?.kind !== "merged";
  const conflicts = [...outcome.files.keys()].filter(isOpen);
  const resolved = [...staging.keys()].filter((path) => !isOpen(path));
  const remarks = conflicts.length > 0 ? outcome.unfit.slice(0, 1).map(unfitRemark) : [];
  const clashes = [...outcome.files].flatMap(([path, state]) => (hasClash(state) ? toText(path) : []));
  if (clashes.length > 0) remarks.push(clashRemark(clashes));
  const adjusted = plan?.later.map(({ id }) => id) ?? [];
  return { resolved: resolved.map(toText).sort(), conflicts: conflicts.map(toText).sort(), adjusted, remarks };
}

const SPANS_COMMITS =
  "The recorded resolution also changes work that other commits of this rebase bring, so it cannot be applied to this one. Run `git rebase --abort`, and then either `khala merge BRANCH`, or squash your commits and rebase again.";

/** Git's own words for the two parts, as in "deleted by them", would point to the branches. */
function clashRemark(paths: readonly string[]): string {
  return `In ${pathList(paths)}, newer work conflicts with an earlier resolution. In those conflicts git's "ours" is the current work of both sides, and "theirs" is the resolution.`;
}

function unfitRemark({ contributors }: Resolution): string {
  const names = contributors.map(({ name }) => name);
  const order = names.length > 2 ? " It builds on an earlier resolution, so merge that one's branches first." : "";
  return `The resolution recorded for ${pathList(names, 5)} does not fit this merge, whose conflicting work is not the same.${order}`;
}

/** For a rebase that has no plan, and is settled stop by stop. Its resolutions show only in the merge of its two ends. */
async function resolutionsOfRebase(scratch: Scratch, place: Place): Promise<readonly Resolution[] | undefined> {
  const [onto, tip] = (place.git && rebaseEnds(place.git.folder)) ?? [];
  const base = onto && tip && (await mergeBase(scratch, tip, [onto]));
  if (!base) return undefined;
  const whole = await mergeTrees(scratch, { base, ours: `${onto}^{tree}`, theirs: `${tip}^{tree}` }, place.checkout);
  const { applied } = await applyResolutions(scratch, place, whole);
  return applied.length > 0 ? applied : undefined;
}

/** Files that no resolution changed are not in it, and so keep the markers that git wrote. */
async function stagingOf(
  scratch: Scratch,
  stopped: StoppedMerge,
  { original, files }: Outcome,
  theirName: string,
): Promise<Map<string, Staging>> {
  const changed = [...files]
    .filter(([path, state]) => !isSameState(state, original.get(path)))
    .map(([path, state]) => ({ path, stages: stagesOf(state), file: shownVersion(state, ["HEAD", theirName]) }));
  const versions = changed.flatMap(({ stages, file }) => [file, ...(stages ?? [])]);
  const entryOf = await writeVersions(scratch, stopped.git, versions);
  return new Map(
    changed.map(({ path, stages, file }): [string, Staging] => [
      path,
      {
        file: entryOf(file),
        index: stages ? [entryOf(stages[0]), entryOf(stages[1]), entryOf(stages[2])] : entryOf(file),
      },
    ]),
  );
}

function stagesOf(state: FileState): Stages<Version> | undefined {
  if (state.kind !== "text") return state.kind === "whole" ? state.stages : undefined;
  const version = (side: "base" | "ours" | "theirs"): Version => ({
    mode: state.mode,
    content: sideOf(state.chunks, side),
  });
  return [version("base"), version("ours"), version("theirs")];
}
