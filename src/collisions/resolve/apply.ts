import { type Version, versionsAt } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import type { Merge } from "../../git/three-way.ts";
import type { Place } from "../../store/place.ts";
import { isSource } from "../warnings/file-order.ts";
import { type Carried, carryFile, hasRepairs, type ResolvedFile } from "./carry-file.ts";
import type { Miss } from "./carry-text.ts";
import { withClashes } from "./clash.ts";
import { ABSENT, conflictState, type FileState, isSame, isSameState, keysOf, readStates } from "./file-state.ts";
import { listResolutions, type Resolution, type ResolutionContent, readContent } from "./store.ts";
import { copiesOf, presenceOf } from "./traces.ts";

/** What a resolution made of a file in which newer work keeps a part of it from being applied. */
export interface Overtaken {
  readonly by: string;
  readonly version: Version | null;
}

/** A merge after the recorded resolutions. */
export interface Outcome {
  /** Git's own result at each unmerged path, and at each that a resolution touched. */
  readonly original: ReadonlyMap<string, FileState>;
  /** The same paths, afterwards. */
  readonly files: ReadonlyMap<string, FileState>;
  readonly applied: readonly Resolution[];
  /** Those that are about these files, yet do not fit this merge. */
  readonly unfit: readonly Resolution[];
  /** Whether repairs outside the conflicts have become conflicts themselves. */
  readonly hasClashes: boolean;
  /** By path, where one that was applied has left a conflict of the two sides in place of its own lines. */
  readonly overtaken: ReadonlyMap<string, Overtaken>;
}

export interface ApplyOptions {
  /** Resolutions made for the very checkouts that are being merged. One applies even if all its conflicts have changed. */
  readonly isOwn?: (resolution: Resolution) => boolean;
  /** For one step of a rebase: the resolutions that fit the whole, of which this step has only a part. */
  readonly only?: readonly Resolution[] | undefined;
}

/** Applies each resolution that is about this merge, newest first. */
export async function applyResolutions(
  scratch: Scratch,
  place: Place,
  merge: Merge,
  { isOwn, only }: ApplyOptions = {},
): Promise<Outcome> {
  const original = await readStates(scratch, merge, [...merge.unmerged.keys()]);
  const files = new Map(original);
  const keys = new Set([...original.values()].flatMap(keysOf));
  const [applied, unfit]: [Resolution[], Resolution[]] = [[], []];
  const replaced = new Set<string>();
  const overtaken = new Map<string, Overtaken>();
  const changedBy = new Map<string, string[]>();
  let hasClashes = false;
  for (const resolution of only ?? listResolutions(place)) {
    const hadConflicts = resolution.conflicts.length > 0;
    const isRelated =
      resolution.conflicts.some((path) => merge.unmerged.has(path)) || resolution.keys.some((key) => keys.has(key));
    if (replaced.has(resolution.id) || (hadConflicts && !isRelated && !only)) continue;
    const content = readContent(place, resolution);
    const fit = hadConflicts || only ? "sure" : await fitOf(scratch, merge, content);
    if (fit === "none") continue;

    const unread = content.files.flatMap(({ path }) => (original.has(path) ? [] : path));
    for (const [path, state] of await readStates(scratch, merge, unread)) {
      original.set(path, state);
      files.set(path, state);
    }
    const carried = await carryAll(scratch, content.files, files);
    const misses = new Set<Miss>([...carried.values()].flatMap((each) => each.misses));
    const settlesSome = [...carried].some(([path, { state }]) => {
      const left = keysOf(state);
      return keysOf(files.get(path) ?? ABSENT).some((key) => !left.includes(key));
    });
    // Repairs were made for both sides' work. Once a conflict in the source has gone, the work that they serve may have gone too.
    const isOutdated =
      [...carried].some(([path, each]) => isSource(path) && each.misses.includes("gone")) &&
      content.files.some(hasRepairs);
    const isThisMerge = settlesSome || (misses.has("reopened") && isOwn?.(resolution));
    if (hadConflicts && !only && (isOutdated || !isThisMerge)) {
      if (settlesSome || misses.has("reopened")) unfit.push(resolution);
      continue;
    }
    const { by } = resolution;
    for (const [path, { state, misses: missed, after }] of carried) {
      const now = files.get(path) ?? ABSENT;
      const isInDoubt = fit === "doubtful" && now.kind === "merged" && state.kind === "merged";
      const isAsked = isInDoubt && !isSame(now.version, state.version);
      const next = isAsked ? await conflictState(scratch, [null, now.version, state.version]) : state;
      const over = changedBy.get(path) ?? [];
      files.set(path, withClashes(now, next, { by, over }));
      if (!isSameState(now, next)) changedBy.set(path, [...new Set([...over, by])]);
      if (missed.includes("reopened") && !overtaken.has(path)) overtaken.set(path, { by, version: after });
      hasClashes ||= isAsked;
    }
    hasClashes ||= misses.has("clash");
    applied.push(resolution);
    for (const id of resolution.replaces) replaced.add(id);
  }
  return { original, files, applied, unfit, hasClashes, overtaken };
}

/** The files that are still in conflict. */
export function openPaths({ files }: Outcome): string[] {
  return [...files].flatMap(([path, { kind }]) => (kind === "merged" ? [] : path));
}

type CarriedFile = Carried & Pick<ResolvedFile, "after">;

async function carryAll(
  scratch: Scratch,
  resolved: readonly ResolvedFile[],
  files: ReadonlyMap<string, FileState>,
): Promise<Map<string, CarriedFile>> {
  const carried = new Map<string, CarriedFile>();
  for (const file of resolved) {
    const path = currentPath(file, resolved, files);
    carried.set(path, { ...(await carryFile(scratch, file, files.get(path) ?? ABSENT)), after: file.after });
  }
  // A file that the resolver moved takes its later edits along.
  for (const { path, after, movedFrom = "" } of resolved) {
    const [source, now] = [resolved.find((file) => file.path === movedFrom), files.get(movedFrom)];
    if (!source || now?.kind !== "merged" || !now.version || carried.get(path)?.misses.length !== 0) continue;
    carried.set(path, { ...(await carryFile(scratch, { ...source, after }, now)), after });
    carried.set(movedFrom, { state: ABSENT, misses: [], after: null });
  }
  return carried;
}

/** A conflict may be in a file that has been renamed since, or that git names after the branch. */
function currentPath(
  { path, before }: ResolvedFile,
  resolved: readonly ResolvedFile[],
  files: ReadonlyMap<string, FileState>,
): string {
  const now = files.get(path) ?? ABSENT;
  if (before.kind === "merged" || now.kind !== "merged" || now.version) return path;
  const keys = keysOf(before);
  const others = [...files].filter(
    ([other, state]) =>
      resolved.every((file) => file.path !== other) && keysOf(state).some((key) => keys.includes(key)),
  );
  return others.length === 1 ? (others[0]?.[0] ?? path) : path;
}

/** Whether this is the merge in which the two sides meet: both are in the result, and one is new to `ours`. */
async function fitOf(
  scratch: Scratch,
  { ours, tree }: Merge,
  { traces }: ResolutionContent,
): Promise<"sure" | "doubtful" | "none"> {
  const paths = traces.flat().map(({ path }) => path);
  const after = await versionsAt(scratch.git, tree, paths);
  const sides = traces.map((side) => presenceOf(side, after));
  if (sides.some(({ found }) => found.size === 0)) return "none";
  const before = await versionsAt(scratch.git, ours, paths);
  const arrives = traces.some(
    (side, index) =>
      presenceOf(side, before).found.size < (sides[index]?.found.size ?? 0) ||
      // Both sides may add the same line to a file, such as a function's first.
      copiesOf(side, before) < copiesOf(side, after),
  );
  if (!arrives) return "none";
  return sides.some(({ isInDoubt }) => isInDoubt) ? "doubtful" : "sure";
}
