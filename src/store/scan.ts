import { crc32 } from "node:zlib";
import type { Entry, Unreadable } from "../format/entries.ts";
import { readRange } from "./files.ts";
import { countLines, type Log } from "./log.ts";
import { ANCHOR_BYTES, type Position, positionAt } from "./position.ts";
import { slicesOf } from "./slices.ts";
import { settle } from "./unfinished.ts";

type Visit<T> = (entries: readonly T[], unreadable: readonly Unreadable[]) => void;

/**
 * Reads what `log.since(undefined)` reads, but hands it over a slice at a time and holds none of it. Returns the
 * position to read on from. With `lastBytes`, line numbers count from where the reading began.
 */
export function scanLog<T extends Entry>(log: Log<T>, visit: Visit<T>, lastBytes = Infinity): Position {
  const stat = log.stat();
  if (!stat) return log.since(undefined).position;
  const first = log.startOfLast(lastBytes, stat.size);
  let end = { size: first, start: first, resume: first };
  let [lines, sum] = [0, 0];
  let tail = Buffer.alloc(0);
  for (const { bytes, start, isLast } of slicesOf(log.path, log.format, first, stat.size)) {
    const scan = log.format.parse(bytes);
    // Only the file's last record can still be growing. Any other is taken as it stands.
    const { entries, unreadable, ...held } = settle(scan, isLast ? stat : { mtimeMs: 0 }, false);
    visit(
      entries,
      unreadable.map(({ line, reason }) => ({ line: lines + line, reason })),
    );
    lines += countLines(bytes);
    if (bytes.length > 0) sum = crc32(bytes, sum);
    tail = Buffer.concat([tail, bytes.subarray(-ANCHOR_BYTES)]).subarray(-ANCHOR_BYTES);
    end = { ...held, size: start + bytes.length, start: first, resume: start + scan.resume };
  }
  return positionAt(stat, end, () => ({ sum, anchor: crc32(tail) }));
}

/** The position of a reader that has had everything in front of the record that starts at `offset`. */
export function positionBefore({ path, format }: Log<Entry>, inode: number, offset: number): Position {
  let sum = 0;
  for (const { bytes } of slicesOf(path, format, 0, offset)) if (bytes.length > 0) sum = crc32(bytes, sum);
  const anchor = crc32(readRange(path, Math.max(0, offset - ANCHOR_BYTES), offset));
  return { stamp: "", inode, size: offset, resume: offset, sum, anchor };
}
