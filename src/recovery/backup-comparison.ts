import { withMeta } from "../format/compose.ts";
import type { Entry } from "../format/entries.ts";
import { editTracker, likenessesOf, lineageOf, lineagesOfCopies } from "../format/sameness.ts";
import { readRange } from "../store/files.ts";
import { type Log, NEIGHBOURS } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import { scanLog } from "../store/scan.ts";
import { Untouched } from "./untouched.ts";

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

interface Wording {
  readonly id: string;
  readonly key: string;
  readonly lineage: string;
  readonly likenesses: readonly string[];
}

/** Adds to the copy what it lacks of a file that is new or was rewritten. Holds keys in memory, and no entries. */
export function copyWhole<T extends Entry>(pair: Pair<T>, lastBytes: number): Comparison {
  const { log, copy, windowBytes } = pair;
  // After `git clean` there is nothing to compare, and a hook is waiting.
  if (!log.stat()) {
    const { entries, position } = log.since(undefined);
    if (entries.length === 0) return { position, hasLost: Boolean(copy.stat()?.size) };
  }
  /** The latest wording of each entry in the copy, by lineage. Whatever the file turns out to hold too is taken out. */
  const gone = new Map<string, Wording>();
  /** The lineage under which each wording was copied. */
  const copied = new Map<string, string>();
  const latest = new Map<string, Wording>();
  const copiedLikenesses = new Set<string>();
  const editedBy = editTracker();
  const index = (record: T, isInFile = false): void => {
    const wording = { id: record.id, key: record.key, lineage: lineageOf(record), likenesses: likenessesOf(record) };
    const edited = editedBy(record) ?? wording.lineage;
    for (const wordings of [gone, latest]) wordings.delete(edited);
    latest.set(wording.lineage, wording);
    if (!isInFile) gone.set(wording.lineage, wording);
    copied.set(wording.key, wording.lineage);
    for (const likeness of wording.likenesses) copiedLikenesses.add(likeness);
  };
  // What is missing from a window may lie above it, which only its lineage can show.
  const untouched = lastBytes === Infinity ? new Untouched(copy, index) : undefined;
  for (const { entry, ...span } of copy.spans(windowBytes + lastBytes))
    if (!untouched?.holds(entry, span)) index(entry);

  // An entry that resembles one in the copy may be an edit of it. That shows only at the end, so it waits until then,
  // and so does all that follows it, to keep the order.
  const mayBeEdit = (entry: T): boolean => likenessesOf(entry).some((likeness) => copiedLikenesses.has(likeness));
  const waiting: T[] = [];
  const visit = (entries: readonly T[]): void => {
    const fresh = entries.filter((entry) => {
      if (untouched?.includes(entry)) return false;
      const { key } = entry;
      const wording = latest.get(copied.get(key) ?? "");
      if (wording?.key === key) gone.delete(wording.lineage);
      return wording?.key !== key;
    });
    if (waiting.length > 0 || fresh.some(mayBeEdit)) waiting.push(...fresh);
    else pair.add(fresh);
  };
  const position = scanLog(log, visit, lastBytes);

  // An edited entry's earlier wording has not vanished: it was replaced, and the copy says so.
  const byLikeness = new Map([...gone.values()].flatMap((each) => each.likenesses.map((likeness) => [likeness, each])));
  pair.add(
    waiting.flatMap((entry) => {
      const resembled = likenessesOf(entry).map((likeness) => byLikeness.get(likeness));
      const earlier = resembled.find((each) => each && gone.has(each.lineage));
      // After a merge or a sync the file may hold an earlier wording beside the latest.
      if (!earlier) return latest.has(copied.get(entry.key) ?? "") ? [] : [entry];
      gone.delete(earlier.lineage);
      if (earlier.lineage === lineageOf(entry)) return [entry];
      const edits = earlier.id === entry.id ? undefined : earlier.id;
      return [withMeta(copy.format, entry, { edits, editsKey: earlier.lineage })];
    }),
  );
  return { position, hasLost: untouched?.hasLost || lacksAny(log, new Set(gone.keys()), 4 * lastBytes) };
}

/** The entries may only lie above the window. A false alarm would have a hook read both files whole. */
function lacksAny(log: Log<Entry>, lineages: Set<string>, lastBytes: number): boolean {
  if (lineages.size === 0) return false;
  for (const entry of log.each(lastBytes)) for (const lineage of lineagesOfCopies(entry)) lineages.delete(lineage);
  return lineages.size > 0;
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
