import { withMeta } from "../format/compose.ts";
import type { Entry, InsightEntry } from "../format/entries.ts";
import { readRange } from "../store/files.ts";
import { type Log, NEIGHBOURS } from "../store/log.ts";

/** One of the two files and its backup copy. Only `windowBytes` at the file's end are compared. */
export interface Pair<T extends Entry> {
  readonly log: Log<T>;
  readonly copy: Log<T>;
  readonly windowBytes: number;
}

export interface Difference<T> {
  /** The file's entries that the copy lacks. */
  readonly unkept: readonly T[];
  /** Whether the file seems to lack any of the copy's. */
  readonly hasLost: boolean;
}

/** For a file that was read anew. */
export function compareWhole<T extends Entry>(pair: Pair<T>, entries: readonly T[]): Difference<T> {
  const { log, copy, windowBytes } = pair;
  const kept = copy.since(undefined, { lastBytes: 2 * windowBytes }).entries;
  if (kept.length === 0) return { unkept: entries, hasLost: false };
  const gone = without(kept, entries);
  // Editing an insight without a stored id changes its id. Its earlier wording has not vanished: it was replaced.
  const earlier = new Map(gone.flatMap((entry) => likenesses(entry).map((likeness) => [likeness, entry.id])));
  const unkept = without(entries, kept).map((entry) => {
    const edits = likenesses(entry)
      .map((likeness) => earlier.get(likeness))
      .find(Boolean);
    return edits ? withMeta(copy.format, entry, { edits }) : entry;
  });
  // A few may just lie above the window, and looking for them costs less than a false alarm.
  return { unkept, hasLost: gone.length > NEIGHBOURS || log.lacking(gone).length > 0 };
}

/** For what the file has gained since the copy had that size. More may have been appended, and cut off again. */
export function compareGains<T extends Entry>(pair: Pair<T>, entries: readonly T[], copySize: number): Difference<T> {
  const { log, copy, windowBytes } = pair;
  const size = copy.stat()?.size ?? 0;
  const start = Math.max(copySize, size - 2 * windowBytes);
  const kept = size > start ? copy.format.parse(readRange(copy.path, start, size)).entries : [];
  const others = without(entries, kept);
  return {
    // Entries that were restored are further up in the copy.
    unkept: others.length > 0 ? without(others, copy.last(others.length + NEIGHBOURS).entries) : others,
    hasLost: log.lacking(without(kept, entries), { thorough: false }).length > 0,
  };
}

function without<T extends Entry>(entries: readonly T[], others: readonly T[]): T[] {
  const keys = new Set(others.map((entry) => entry.key));
  return entries.filter((entry) => !keys.has(entry.key));
}

function likenesses(entry: Entry): string[] {
  const { time, session, title, body, meta } = entry as Entry & Partial<InsightEntry>;
  return meta.id === undefined ? [title, body].filter(Boolean).map((text) => `${time}\n${session}\n${text}`) : [];
}
