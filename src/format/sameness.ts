import type { Entry, InsightEntry } from "./entries.ts";
import { exactKeyOf, isId, isKey, keyOf } from "./identity.ts";
import { KeyMap } from "./key-map.ts";

// When two records are one entry. An id alone does not say: a writer by hand may give one id to many lines, and texts
// that differ only in their signs get the same one.

/** Whether a stored set names the entry. Purged lists, and copies made before keys heeded signs, have its `wordsKey`. */
export function isAmong(keys: ReadonlySet<string>, entry: Entry): boolean {
  return keys.size > 0 && (keys.has(entry.key) || keys.has(entry.wordsKey));
}

function hasKhalasId({ meta }: Entry): boolean {
  return typeof meta.id === "string" && /^[a-z\d]{8}$/.test(meta.id) && typeof meta.at === "string";
}

/** A hash of what an entry keeps when its text is edited. Where it keeps nothing that is its own, this is its key. */
export function lineageOf(entry: Entry): string {
  const { time, session, meta, title } = entry as Entry & Partial<InsightEntry>;
  if (hasKhalasId(entry)) return exactKeyOf([`${meta.id}`, `${meta.at}`, time, session]);
  return isId(meta.id) && title !== undefined && !isKey(meta.sourceKey)
    ? keyOf([meta.id, time, session, title])
    : entry.key;
}

/** Every lineage that a copy of this entry may have, a redacted one included. */
export function lineagesOfCopies(entry: Entry): string[] {
  return hasKhalasId(entry) ? [lineageOf(entry)] : [lineageOf(entry), entry.key, entry.wordsKey];
}

/** Those of the entries that are not among the others, in any wording. Stops reading the others once all are found. */
export function notAmong<T extends Entry>(entries: readonly T[], others: Iterable<Entry>): T[] {
  const absent = new Set(entries.map(lineageOf));
  for (const other of others) {
    for (const lineage of lineagesOfCopies(other)) absent.delete(lineage);
    if (absent.size === 0) break;
  }
  return entries.filter((entry) => absent.has(lineageOf(entry)));
}

/** What two wordings of one entry may have in common, the surest first: the id, the words, the title or the body. */
export function likenessesOf(entry: Entry): string[] {
  const { time, session, title, body, meta } = entry as Entry & Partial<InsightEntry>;
  if (hasKhalasId(entry)) return [entry.id];
  const texts = [title, body].filter(Boolean).map((text) => exactKeyOf([`${meta.id}`, time, session, `${text}`]));
  return [entry.wordsKey, ...texts];
}

/** Takes a backup's records in order, and gives for each the lineage of the wording that it is an edit of, if any. */
export function editTracker(): (record: Entry) => string | undefined {
  // Earlier releases named that wording by its id alone.
  const lineagesById = new Map<unknown, string>();
  return (record) => {
    const { id, edits, editsKey } = record.meta;
    const earlier = isKey(editsKey) ? editsKey : lineagesById.get(edits);
    if (id === undefined) lineagesById.set(record.id, record.key);
    return earlier;
  };
}

/** A filter that drops a stream line which a merge stored twice. Without an id it stays: a writer may repeat itself. */
export function firstCopies(): (line: Entry) => boolean {
  const seen = new KeyMap();
  return (line) => {
    if (line.meta.id === undefined) return true;
    if (seen.has(line.key)) return false;
    seen.set(line.key);
    return true;
  };
}
