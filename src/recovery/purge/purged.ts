import { join } from "node:path";
import type { Place } from "../../store/place.ts";
import { TokenList } from "../../store/token-list.ts";

/** The keys of entries that a person has purged. Khala never copies such an entry anywhere again. */
export function purgedKeys({ state }: Place): TokenList {
  return new TokenList(join(state, "purged"));
}

export function notPurged<T extends { key: string }>(place: Place, entries: readonly T[]): T[] {
  const purged = purgedKeys(place).read();
  return entries.filter((entry) => purged.size === 0 || !purged.has(entry.key));
}
