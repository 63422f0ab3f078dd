import { join } from "node:path";
import type { Entry } from "../../format/entries.ts";
import { isAmong } from "../../format/sameness.ts";
import type { Project } from "../../store/project.ts";
import { TokenList } from "../../store/token-list.ts";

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
  const purged = purgedKeys(project).read();
  return entries.filter((entry) => !isAmong(purged, entry));
}
