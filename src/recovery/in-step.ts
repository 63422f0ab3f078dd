import type { Stats } from "node:fs";
import { readRange } from "../store/files.ts";
import { isDue, type Position, readAppended } from "../store/position.ts";

/** How far a file has been compared with its copy, and how large the copy was then. */
export type Progress = Position & { readonly copySize: number };

interface Stated {
  readonly path: string;
  readonly stat: Stats | undefined;
}

/** Past this, a comparison is worth its time, since it moves the progress on. */
const MOST_BYTES = 64 * 1024;

/**
 * Whether only Khala has written since, which appends the same bytes to both. That spares each command the parsing of
 * what the command before it wrote.
 */
export function isInStep(file: Stated, copy: Stated, from: Progress): boolean {
  if (!file.stat || !copy.stat || file.stat.ino !== from.inode || isDue(from)) return false;
  const gained = file.stat.size - from.size;
  if (gained <= 0 || gained > MOST_BYTES || copy.stat.size - from.copySize !== gained) return false;
  const appended = readAppended(file.path, file.stat, from);
  // A new time for the audit has to be stored, or an edit further up would never be found.
  if (!appended || appended.next.auditAt !== from.auditAt) return false;
  return appended.bytes.subarray(from.size - from.resume).equals(readRange(copy.path, from.copySize, copy.stat.size));
}
