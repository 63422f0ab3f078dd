import { withMeta } from "../format/compose.ts";
import type { Entry, InsightEntry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { readRange } from "../store/files.ts";
import { type Log, NEIGHBOURS } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import { scanLog } from "../store/scan.ts";

/** One of the two files and its backup. Only `windowBytes` at the file's end are compared. */
export interface Pair<T extends Entry> {
  readonly log: Log<T>;
  readonly copy: Log<T>;
  readonly windowBytes: number;
  /** Adds entries to the copy. */
  add(entries: readonly T[]): void;
}

export interface Comparison {
  /** How far the file was compared. */
  readonly position: Position;
  /** Whether the file seems to lack any of the copy's entries. */
  readonly hasLost: boolean;
}

/** Adds to the copy what it lacks of a file that is new or was rewritten. Holds keys in memory, and no entries. */
export function copyWhole<T extends Entry>(pair: Pair<T>, lastBytes: number): Comparison {
  const { log, copy, windowBytes } = pair;
  /** What the copy holds, by key. Whatever the file turns out to hold too is taken out. */
  const gone = new Map<string, { id: string; likenesses: readonly string[] }>();
  for (const entry of copy.each(2 * windowBytes))
    gone.set(entry.key, { id: entry.id, likenesses: likenessesOf(entry) });
  const copied = new Set(gone.keys());
  const copiedLikenesses = new Set([...gone.values()].flatMap(({ likenesses }) => likenesses));

  // An entry that resembles one in the copy may be an edit of it. That shows only at the end, so it waits until then,
  // and so does all that follows it, to keep the order.
  const mayBeEdit = (entry: T): boolean => likenessesOf(entry).some((likeness) => copiedLikenesses.has(likeness));
  const waiting: T[] = [];
  const visit = (entries: readonly T[]): void => {
    for (const { key } of entries) gone.delete(key);
    const fresh = entries.filter(({ key }) => !copied.has(key));
    if (waiting.length > 0 || fresh.some(mayBeEdit)) waiting.push(...fresh);
    else pair.add(fresh);
  };
  const position = scanLog(log, visit, lastBytes);

  // Editing an insight without a stored id changes its id. Its earlier wording has not vanished: it was replaced.
  const earlier = new Map<string, string>();
  for (const { id, likenesses } of gone.values()) for (const likeness of likenesses) earlier.set(likeness, id);
  pair.add(
    waiting.map((entry) => {
      const edits = likenessesOf(entry)
        .map((likeness) => earlier.get(likeness))
        .find(Boolean);
      return edits ? withMeta(copy.format, entry, { edits }) : entry;
    }),
  );
  const hasLost = gone.size > NEIGHBOURS || lacksAny(log, new Set([...gone.values()].map(({ id }) => id)));
  return { position, hasLost };
}

/** A few entries may only lie above the window, and looking for them costs less than a false alarm. */
function lacksAny(log: Log<Entry>, ids: Set<string>): boolean {
  if (ids.size === 0) return false;
  for (const { id } of log.last(NEIGHBOURS).entries) ids.delete(id);
  if (ids.size === 0) return false;
  for (const { id } of log.each()) if (ids.delete(id) && ids.size === 0) return false;
  return true;
}

/**
 * Adds to the copy what it lacks of the entries that the file gained since the copy had that size. Returns whether the
 * file seems to have lost any: more may have been appended meanwhile, and cut off again.
 */
export function copyGains<T extends Entry>(pair: Pair<T>, entries: readonly T[], copySize: number): boolean {
  const { log, copy, windowBytes } = pair;
  const size = copy.stat()?.size ?? 0;
  const start = Math.max(copySize, size - 2 * windowBytes);
  const copied = size > start ? copy.format.parse(readRange(copy.path, start, size)).entries : [];
  const others = without(entries, copied);
  const hasLost = log.lacking(without(copied, entries), { thorough: false }).length > 0;
  // Entries that were restored are further up in the copy.
  if (others.length > 0) pair.add(without(others, copy.last(others.length + NEIGHBOURS).entries));
  return hasLost;
}

function without<T extends Entry>(entries: readonly T[], others: readonly T[]): T[] {
  const keys = new Set(others.map((entry) => entry.key));
  return entries.filter((entry) => !keys.has(entry.key));
}

/** What an insight without a stored id keeps when only its title, or only its body, is edited. */
function likenessesOf(entry: Entry): string[] {
  const { time, session, title, body, meta } = entry as Entry & Partial<InsightEntry>;
  return meta.id === undefined ? [title, body].filter(Boolean).map((text) => hash(`${time}\n${session}\n${text}`)) : [];
}
