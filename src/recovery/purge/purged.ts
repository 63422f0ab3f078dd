import { join } from "node:path";
import type { Entry } from "../../format/entries.ts";
import { isAmong } from "../../format/sameness.ts";
import { readText, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { TokenList } from "../../store/token-list.ts";

const LARGE_BYTES = 1 << 20;
const FEW_ENTRIES = 20;

class PurgedKeys extends TokenList {
  constructor({ place }: Project) {
    super(join(place.state, "purged"));
  }
}

/** The keys of entries that a person has purged. Khala never copies such an entry anywhere again. */
export function purgedKeys(project: Project): TokenList {
  return project.state(PurgedKeys);
}

export function notPurged<T extends Entry>(project: Project, entries: readonly T[]): T[] {
  const list = purgedKeys(project);
  const isSearched = entries.length <= FEW_ENTRIES && (statOf(list.path)?.size ?? 0) > LARGE_BYTES;
  const purged = isSearched ? listedOf(list, entries) : list.read();
  return entries.filter((entry) => !isAmong(purged, entry));
}

/** After a purge of a whole store, making a set of the list would keep a hook waiting for a second. */
function listedOf({ path }: TokenList, entries: readonly Entry[]): Set<string> {
  const text = readText(path) ?? "";
  return new Set(entries.flatMap(({ key, wordsKey }) => [key, wordsKey]).filter((key) => text.includes(key)));
}
