import { dirname } from "node:path";
import type { InsightEntry } from "../../format/entries.ts";
import { deletedFiles, ignoredFilesOrFolders, isUntracked, trackedFiles } from "../../git/known-files.ts";
import type { Place } from "../../store/place.ts";
import { DAY_MS } from "../../text/duration.ts";
import { CheckoutFiles, isInCheckout } from "./files.ts";
import { isSaidToGo } from "./removals.ts";

/** How far back an undated insight's file is looked for. */
const UNDATED_MS = 90 * DAY_MS;

interface About {
  readonly entry: InsightEntry;
  readonly paths: readonly string[];
}

export interface Whereabouts {
  readonly entry: InsightEntry;
  /** In full, also where the insight gives only a file's name. */
  readonly present: readonly string[];
  /** As the insight spells them. */
  readonly gone: readonly string[];
}

/** Where each insight's files are. Git is started only if some are not where they are said to be, and not per insight. */
export function locateFiles(place: Place, files: CheckoutFiles, insights: readonly About[]): Whereabouts[] {
  const absent = insights.filter(({ paths }) => paths.some((path) => isInCheckout(path) && !files.exists(path)));
  const tracked = absent.length > 0 ? trackedFiles(place) : undefined;
  const since = absent.reduce((earliest, { entry }) => Math.min(earliest, secondsOf(entry)), Infinity);
  let deleted: ReturnType<typeof deletedFiles> | undefined;

  /** A submodule that is not checked out has its files all the same. */
  const isInSubmodule = (path: string): boolean => {
    const folder = dirname(path);
    if (folder === "." || !tracked) return false;
    return (
      (tracked.endingIn(folder).some(([each]) => each === folder) && files.isFolder(folder)) || isInSubmodule(folder)
    );
  };

  /** Where a path that is not on disk as it is spelled may once have been. Empty if nothing says that it existed. */
  function formerPaths({ entry }: About, path: string, namesakes: readonly string[]): readonly string[] {
    if (isSaidToGo(`${entry.title}\n${entry.body}`, path) || isInSubmodule(path)) return [];
    if (entry.paths.includes(path)) return [path];
    if (namesakes.length > 0) return namesakes;
    // Khala stores the named paths that exist. By hand, a path whose first folder is at the top is taken as meant.
    if (entry.meta.commit === undefined && path.includes("/") && files.exists(path.slice(0, path.indexOf("/"))))
      return [path];
    deleted ??= deletedFiles(place, since);
    return deleted.endingIn(path).flatMap(([each, time]) => (time >= secondsOf(entry) ? each : []));
  }

  const located = insights.map((insight) => {
    const present: string[] = [];
    const suspects: { path: string; former: readonly string[]; isExact: boolean }[] = [];
    for (const path of insight.paths.filter(isInCheckout)) {
      if (files.exists(path)) {
        present.push(path);
        continue;
      }
      const isExact = path.includes("/") && insight.entry.paths.includes(path);
      const known = tracked?.endingIn(path).filter(([each]) => !isExact || each === path) ?? [];
      const there = known.filter(([each, { isSparse }]) => isSparse || files.exists(each)).map(([each]) => each);
      present.push(...there);
      const namesakes = known.map(([each]) => each);
      const former = there.length > 0 ? [] : formerPaths(insight, path, namesakes);
      if (former.length > 0 && !former.some((each) => files.exists(each))) suspects.push({ path, former, isExact });
    }
    return { entry: insight.entry, present: [...new Set(present)], suspects };
  });

  const suspects = located.flatMap((each) => each.suspects);
  // A generated or private file, such as `.env`, is in some checkouts and not in others.
  const ignored = ignoredFilesOrFolders(place, [...new Set(suspects.flatMap(({ former }) => former))]);
  return located.map(({ entry, present, suspects }) => ({
    entry,
    present,
    gone: suspects
      .filter(({ former }) => !former.every((path) => ignored.has(path)))
      .filter(({ path, isExact }) => isExact || !isUntracked(place, path))
      .map(({ path }) => path),
  }));
}

/** For a process that lives on: asks git about all absent files at once, so that later answers need not start it. */
export function learnIgnored(place: Place, entries: readonly InsightEntry[]): void {
  const files = new CheckoutFiles(place);
  const paths = [...new Set(entries.flatMap((entry) => entry.paths))];
  ignoredFilesOrFolders(
    place,
    paths.filter((path) => isInCheckout(path) && !files.exists(path)),
  );
}

function secondsOf({ at }: InsightEntry): number {
  // A whole day, so that git's answer can be used again.
  const undated = Math.floor((Date.now() - UNDATED_MS) / DAY_MS) * DAY_MS;
  return Math.max(0, Math.floor((at ? Date.parse(at) : undated) / 1000));
}
