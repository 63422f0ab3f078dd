import { join } from "node:path";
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

export function notPurged<T extends { key: string }>(project: Project, entries: readonly T[]): T[] {
  const purged = purgedKeys(project).read();
  return entries.filter((entry) => purged.size === 0 || !purged.has(entry.key));
}
