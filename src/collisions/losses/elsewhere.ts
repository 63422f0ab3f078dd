import { join, posix } from "node:path";
import { listStashes, namesInStash, type Stash } from "../../git/stashes.ts";
import { committedBlobs, readBlobs, workingFiles } from "../../git/working-files.ts";
import { statOf } from "../../store/files.ts";
import { contentAt } from "./content.ts";
import { MAX_FILE_BYTES } from "./keep.ts";
import type { KeptFile, KeptWork } from "./store.ts";
import { survivalOf } from "./survival.ts";

/** What has become of a kept file's work. `settled`: there was none, or it is in a file of another name now. */
export interface KeptFate {
  readonly kind: "uncommitted" | "committed" | "settled" | "lost";
  /** For work that has left the disk, the entry that has it. */
  readonly stash?: Stash | undefined;
}

interface Search {
  readonly store: KeptWork;
  /** The files' checkout if `isThere`, and otherwise the main one. */
  readonly cwd: string;
  readonly isThere: boolean;
  readonly head: string | null;
  baseOf(file: KeptFile): string | undefined;
}

/** Looks for work that has left its file: in new commits, in the stash and under other names. Returns the answer for each file. */
export function searchElsewhere(
  missing: readonly KeptFile[],
  { store, cwd, isThere, head, baseOf }: Search,
): (file: KeptFile) => KeptFate {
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
  const isMoved = isThere ? movedTest(store, cwd) : () => false;
  return (file) => {
    const names = (stash: Stash): string[] => namesInStash(stash, file.path).slice(0, file.kind === "deleted" ? 1 : 2);
    const stash = stashes.find((each) => names(each).some((name) => holds(file, name)));
    if (commits.get(file.path)?.some((id) => holds(file, id))) return { kind: "committed" };
    return !stash && isMoved(file, baseOf(file)) ? { kind: "settled" } : { kind: "lost", stash };
  };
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
