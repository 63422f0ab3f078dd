import { join, posix } from "node:path";
import { commitOf } from "../../git/head.ts";
import { listStashes, namesInStash, type Stash } from "../../git/stashes.ts";
import { committedBlobs, readBlobs, workingFiles, workingFilesAt } from "../../git/working-files.ts";
import { stampOf, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { contentAt, MAX_FILE_BYTES } from "./keep.ts";
import type { KeptFile, KeptWork } from "./store.ts";
import { isSame, survivalOf } from "./survival.ts";

/** What has become of a kept file's work. `settled`: there was none, or it is in a file of another name now. */
export interface Fate {
  readonly kind: "uncommitted" | "committed" | "settled" | "lost";
  /** For work that has left the disk, the entry that has it. */
  readonly stash?: Stash | undefined;
}

/**
 * `place` is the files' checkout, or undefined if that is gone. `wasHit` tells that a command is known to have acted
 * on a file, so that other lines in the place of its work are no further edit of it.
 */
export function fatesOf(
  store: KeptWork,
  files: readonly KeptFile[],
  { root }: Place,
  place: Place | undefined,
  wasHit: (file: KeptFile) => boolean,
): Map<KeptFile, Fate> {
  const cwd = place?.checkout ?? root;
  const head = place ? commitOf(place) : null;
  const paths = files.map(({ path }) => path);
  const status = place && workingFilesAt(place.checkout, paths);
  const blobs = readBlobs(
    cwd,
    files.flatMap((file) => [
      `${file.head}:${file.path}`,
      ...(place ? [`${head}:${file.path}`, `:0:${file.path}`] : []),
    ]),
  );
  const baseOf = (file: KeptFile): string | undefined => blobs.get(`${file.head}:${file.path}`);

  const onDisk = (file: KeptFile): Fate["kind"] => {
    const [base, work, latest] = [baseOf(file), store.contentOf(file), blobs.get(`${head}:${file.path}`)];
    const hasCopy = work !== undefined || file.kind === "deleted";
    if (file.unkept === "ignored" || (hasCopy && isSame(base, work))) return "settled";
    if (!place) return "lost";
    const stats = statOf(join(cwd, file.path));
    const state = status?.get(file.path);
    const present = state ? "uncommitted" : "committed";
    const isUntouched = stampOf(stats) === file.stamp && !file.stash;
    // A file that git has come to ignore is on disk, and in no status.
    if (!state && latest === base) return isUntouched || (stats && latest === undefined) ? "settled" : "lost";
    if (isUntouched) return present;
    if (!hasCopy || (stats?.size ?? 0) > MAX_FILE_BYTES) return stats ? present : "lost";
    const now = contentAt(join(cwd, file.path));
    const survival = survivalOf(base, work, now);
    const isBackAtIndex = latest === base && isSame(now, blobs.get(`:0:${file.path}`));
    const isLost =
      survival === "none" || (survival === "part" && isBackAtIndex) || (survival !== "whole" && wasHit(file));
    return isLost ? "lost" : present;
  };
  const fates = new Map(files.map((file): [KeptFile, Fate] => [file, { kind: onDisk(file) }]));

  const missing = files.filter((file) => fates.get(file)?.kind === "lost");
  if (missing.length === 0) return fates;
  const since = Math.min(...missing.map(({ keptAt }) => keptAt));
  const commits = committedBlobs(cwd, since, head ? [head] : []);
  const stashes = listStashes(cwd).filter(({ at }) => at > since - 1000);
  const namesOf = ({ path }: KeptFile): string[] => [
    ...(commits.get(path) ?? []),
    ...stashes.flatMap((stash) => namesInStash(stash, path)),
  ];
  const elsewhere = readBlobs(cwd, missing.flatMap(namesOf));
  const holds = (file: KeptFile, name: string): boolean => {
    const [work, content] = [store.contentOf(file), elsewhere.get(name)];
    if (file.unkept) return content !== undefined && content !== baseOf(file);
    return (content !== undefined || work === undefined) && survivalOf(baseOf(file), work, content) === "whole";
  };
  const isMoved = place ? movedTest(store, place.checkout) : () => false;
  for (const file of missing) {
    const names = (stash: Stash): string[] => namesInStash(stash, file.path).slice(0, file.kind === "deleted" ? 1 : 2);
    const stash = stashes.find((each) => names(each).some((name) => holds(file, name)));
    if (commits.get(file.path)?.some((id) => holds(file, id))) fates.set(file, { kind: "committed" });
    else if (stash) fates.set(file, { kind: "lost", stash });
    else if (isMoved(file, baseOf(file))) fates.set(file, { kind: "settled" });
  }
  return fates;
}

/** Tests whether a file that is gone lives on under another name in the checkout. */
function movedTest(store: KeptWork, checkout: string): (file: KeptFile, base: string | undefined) => boolean {
  let others: { path: string; size: number }[] | undefined;
  return (file, base) => {
    if (file.kind === "deleted" || statOf(join(checkout, file.path))) return false;
    others ??= workingFiles(checkout).flatMap(({ path }) => {
      const stats = statOf(join(checkout, path));
      return stats ? { path, size: stats.size } : [];
    });
    const work = store.contentOf(file);
    return others.some(({ path, size }) => {
      const isNamesake = posix.basename(path) === posix.basename(file.path);
      if (work === undefined) return size === file.size && isNamesake;
      if (size > MAX_FILE_BYTES || (size !== file.size && !isNamesake)) return false;
      return survivalOf(base, work, contentAt(join(checkout, path))) === "whole";
    });
  };
}
