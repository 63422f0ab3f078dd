import type { Stats } from "node:fs";
import { crc32 } from "node:zlib";
import { readRange, stampOf } from "./files.ts";

/**
 * How far a file has been read. It only makes reading quick: once the bytes before it may have changed, the whole
 * file is read again, and readers tell by each entry's key what is new to them.
 */
export interface Position {
  readonly stamp: string;
  readonly inode: number;
  readonly size: number;
  /** Where the last record starts. It is parsed again with whatever follows, since that may continue it. */
  readonly resume: number;
  /** The key of that record, if it was given out. */
  readonly last?: string | undefined;
  /** Where reading began, for a reader that wants only the file's end. */
  readonly start?: number | undefined;
  /** Checksums of all bytes read, and of the last few. */
  readonly sum: number;
  readonly anchor: number;
  /** When all bytes read are next compared with `sum`. */
  readonly auditAt?: number | undefined;
  /** When an unfinished last record is next looked at. */
  readonly heldUntil?: number | undefined;
}

export type Checksums = Pick<Position, "sum" | "anchor">;

export const ANCHOR_BYTES = 4096;
const AUDIT_ALWAYS_BYTES = 256 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const MOST_HELD_BYTES = 16 * 1024 * 1024;

export function isUnchanged(position: Position, stat: Stats | undefined): boolean {
  return position.stamp === stampOf(stat) && !isDue(position);
}

/** Whether it is time to read from here again, even if the file seems the same. */
export function isDue({ auditAt = Infinity, heldUntil = Infinity }: Position): boolean {
  return Date.now() >= Math.min(auditAt, heldUntil);
}

/** Whether reading on from either gives the same. */
export function isSamePlace(a: Position, b: Position): boolean {
  return a.stamp === b.stamp && a.resume === b.resume && a.last === b.last && a.sum === b.sum && a.start === b.start;
}

/** The bytes from `resume` on and the position after them, or nothing if the file was not merely appended to. */
export function readAppended(path: string, stat: Stats, from: Position): { bytes: Buffer; next: Position } | undefined {
  const isInPlace = stat.ino === from.inode && (stampOf(stat) === from.stamp || stat.size > from.size);
  // Git and editors write a file anew with the same beginning. In a large one, a checksum is far quicker than parsing.
  const mayBeCopy = !from.start && from.size > AUDIT_ALWAYS_BYTES && stat.size >= from.size;
  if (!isInPlace && !mayBeCopy) return undefined;

  const start = Math.max(0, Math.min(from.resume, from.size - ANCHOR_BYTES));
  const bytes = readRange(path, start, stat.size);
  if (anchorOf(bytes.subarray(0, from.size - start)) !== from.anchor) return undefined;

  // The anchor misses one thing: an edit of equal length further up, made in place along with an append.
  const first = from.start ?? 0;
  const audits = !isInPlace || from.size - first <= AUDIT_ALWAYS_BYTES || Date.now() >= (from.auditAt ?? Infinity);
  if (audits && sumOf(path, first, from.size) !== from.sum) return undefined;

  const added = bytes.subarray(from.size - start);
  const size = start + bytes.length;
  const auditAt = audits ? undefined : (from.auditAt ?? nextAudit(size - first));
  const sum = added.length > 0 ? crc32(added, from.sum) : from.sum;
  const next = { ...from, stamp: stampOf(stat), inode: stat.ino, size, sum, anchor: anchorOf(bytes), auditAt };
  return { bytes: bytes.subarray(from.resume - start), next };
}

/**
 * Worked out on first use, since a command that only lists or searches never reads on. Very many bytes are not worth
 * holding until then.
 */
export function checksumsOf(bytes: Buffer): () => Checksums {
  let known: Buffer | Checksums = bytes;
  const checksums = (): Checksums => {
    if (Buffer.isBuffer(known)) known = { sum: crc32(known), anchor: anchorOf(known) };
    return known;
  };
  if (bytes.length > MOST_HELD_BYTES) checksums();
  return checksums;
}

export function positionAt(
  stat: Stats | undefined,
  place: Omit<Position, "stamp" | "inode" | "sum" | "anchor" | "auditAt">,
  checksums: () => Checksums,
): Position {
  return {
    ...place,
    stamp: stampOf(stat),
    inode: stat?.ino ?? 0,
    auditAt: hasCoarseTimes(stat) ? nextAudit(place.size) : undefined,
    get sum() {
      return checksums().sum;
    },
    get anchor() {
      return checksums().anchor;
    },
  };
}

/** On a file system that counts whole seconds, a second change may leave the stamp as it is. */
export function hasCoarseTimes(stat: Stats | undefined): boolean {
  return stat !== undefined && stat.ctimeMs % 1000 === 0;
}

/** A second per megabyte, so that audits take the same small share of time at any size. */
function nextAudit(size: number): number {
  return Date.now() + Math.max(2000, Math.round(size / 1000));
}

function anchorOf(bytes: Buffer): number {
  return crc32(bytes.subarray(-ANCHOR_BYTES));
}

function sumOf(path: string, first: number, size: number): number {
  let sum = 0;
  for (let start = first; start < size; start += CHUNK_BYTES) {
    sum = crc32(readRange(path, start, Math.min(size, start + CHUNK_BYTES)), sum);
  }
  return sum;
}
