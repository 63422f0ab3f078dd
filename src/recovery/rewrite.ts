import {
  closeSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  linkSync,
  openSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { KhalaError } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { piecesOf } from "../format/fragments.ts";
import { eachEntry } from "../format/slices.ts";
import { appendOnce, readRange, renameOver, statOf } from "../store/files.ts";
import { Lock } from "../store/lock.ts";
import type { Log } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import { slicesOf } from "../store/slices.ts";

/** What to change in a file. */
export interface Edit {
  readonly dropsEntry?: (entry: Entry) => boolean;
  /** Asked of each line that is part of no entry. */
  readonly dropsLine?: (line: string) => boolean;
  /** Asked of each record that was cut short. */
  readonly dropsFragment?: (bytes: Buffer) => boolean;
  /** Batches of entries to put in front of this one. */
  readonly insertBefore?: (entry: Entry) => Iterable<readonly Entry[]> | undefined;
}

/** Time for a shell that opened the old file to finish its write. Khala's own writers notice the swap by themselves. */
const GRACE_MS = 300;

function lockPath({ place }: Project): string {
  return join(place.state, "purge.lock");
}

export function isRewriting(project: Project): boolean {
  return Lock.holder(lockPath(project)) !== undefined;
}

export function isRewrittenElsewhere(project: Project): boolean {
  return (Lock.holder(lockPath(project)) ?? process.pid) !== process.pid;
}

/** Only one process at a time may rewrite a project's files. */
export async function whileLocked<T>(project: Project, work: () => Promise<T>): Promise<T> {
  const lock = Lock.take(lockPath(project));
  if (!lock) throw new KhalaError("unavailable", "Another purge or restore is running. Try again when it has ended.");
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** The names that a rewrite works under. Only a killed one leaves them behind. */
export function leftoversOf({ path }: Log<Entry>): [old: string, next: string] {
  return [`${path}.purge-old`, `${path}.purge-new`];
}

/**
 * Replaces the file by an edited one, all other bytes unchanged. Writers take no lock, so the old file stays under a
 * second name for a moment, and whatever still lands in it is carried over.
 */
export async function rewrite(log: Log<Entry>, edit: Edit): Promise<void> {
  const [old, next] = leftoversOf(log);
  for (const path of [old, next]) rmSync(path, { force: true });
  const stat = log.stat();
  if (!stat) return;
  try {
    const written = writeEdited(log, stat, edit, next);
    if (written === undefined) return;
    linkSync(log.path, old);
    // Someone else has replaced the file since it was read.
    if (statOf(old)?.ino !== stat.ino) return await rewrite(log, edit);
    const meanwhile = readFrom(old, stat.size);
    // A record that is only half there stays behind, to be carried over whole.
    const { unfinished, resume } = log.format.parse(meanwhile);
    const copied = meanwhile.subarray(0, unfinished ? resume : undefined);
    appendOnce(next, copied);
    renameOver(next, log.path);

    await sleep(GRACE_MS);
    const late = readFrom(old, stat.size + copied.length);
    if (late.length === 0) return;
    const present = new Set(log.format.parse(readFrom(log.path, written)).entries.map((entry) => entry.key));
    const rest = Buffer.concat([...edited(log, late, { dropsEntry: (entry) => present.has(entry.key) })]);
    if (rest.toString().trim() !== "") appendOnce(log.path, rest);
  } finally {
    for (const path of [old, next]) rmSync(path, { force: true });
  }
}

/** Returns the new file's size. If the edit changes nothing, no file is created. */
function writeEdited(log: Log<Entry>, stat: Stats, edit: Edit, path: string): number | undefined {
  let descriptor: number | undefined;
  try {
    for (const { bytes, start } of slicesOf(log.path, log.format, 0, stat.size)) {
      for (const piece of edited(log, bytes, edit)) {
        if (descriptor === undefined) {
          if (piece === bytes) continue;
          descriptor = openSync(path, "wx", stat.mode);
          // The umask may have narrowed it.
          fchmodSync(descriptor, stat.mode);
          for (const above of slicesOf(log.path, log.format, 0, start)) writeFileSync(descriptor, above.bytes);
        }
        writeFileSync(descriptor, piece);
      }
    }
    if (descriptor === undefined) return undefined;
    fsyncSync(descriptor);
    return fstatSync(descriptor).size;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The edited bytes in pieces, or `bytes` itself if the edit changes nothing. */
function* edited({ format }: Log<Entry>, bytes: Buffer, edit: Edit): Generator<Buffer> {
  /** Where the bytes start that are kept and not yet given out. */
  let kept = 0;
  let at = 0;
  function* passGap(end: number): Generator<Buffer> {
    for (const piece of piecesOf(format, bytes.subarray(at, end))) {
      if (edit.dropsFragment?.(piece)) {
        yield bytes.subarray(kept, at);
        at += piece.length;
        kept = at;
      } else yield* passLines(at + piece.length);
    }
  }
  function* passLines(end: number): Generator<Buffer> {
    while (at < end) {
      const start = at;
      at = Math.min(end, bytes.indexOf(10, at) + 1 || end);
      if (!edit.dropsLine?.(bytes.toString("utf8", start, at))) continue;
      yield bytes.subarray(kept, start);
      kept = at;
    }
  }
  let isChanged = false;
  for (const { entry, start, end } of eachEntry(format, bytes)) {
    if (start > at) yield* passGap(start);
    if (end <= at) continue;
    const inserted = edit.insertBefore?.(entry);
    const isDropped = edit.dropsEntry?.(entry);
    if (inserted || isDropped) {
      isChanged = true;
      yield bytes.subarray(kept, at);
      for (const batch of inserted ?? []) yield Buffer.from(batch.map((each) => format.serialize(each)).join(""));
      kept = isDropped ? end : at;
    }
    at = end;
  }
  yield* passGap(bytes.length);
  yield isChanged || kept > 0 ? bytes.subarray(kept) : bytes;
}

function readFrom(path: string, start: number): Buffer {
  return readRange(path, start, Math.max(start, statOf(path)?.size ?? 0));
}
