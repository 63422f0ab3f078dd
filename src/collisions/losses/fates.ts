import { join } from "node:path";
import { commitOf } from "../../git/head.ts";
import { readBlobs, workingFilesAt } from "../../git/working-files.ts";
import { stampOf, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { contentAt } from "./content.ts";
import { type KeptFate, searchElsewhere } from "./elsewhere.ts";
import { MAX_FILE_BYTES } from "./keep.ts";
import type { KeptFile, KeptWork } from "./store.ts";
import { isSame, survivalOf } from "./survival.ts";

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
): Map<KeptFile, KeptFate> {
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

  const onDisk = (file: KeptFile): KeptFate["kind"] => {
    const [base, work, latest] = [baseOf(file), store.contentOf(file), blobs.get(`${head}:${file.path}`)];
    const hasCopy = work !== undefined || file.kind === "deleted";
    if (file.unkept === "ignored" || (hasCopy && isSame(base, work))) return "settled";
    if (!place) return "lost";
    const stats = statOf(join(cwd, file.path));
    const state = status?.get(file.path.normalize());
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
  const fates = new Map(files.map((file): [KeptFile, KeptFate] => [file, { kind: onDisk(file) }]));

  const missing = files.filter((file) => fates.get(file)?.kind === "lost");
  if (missing.length === 0) return fates;
  const fateOf = searchElsewhere(missing, { store, cwd, isThere: place !== undefined, head, baseOf });
  for (const file of missing) fates.set(file, fateOf(file));
  return fates;
}
