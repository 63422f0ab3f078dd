import { linkSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "../../format/entries.ts";
import { eachEntry } from "../../format/slices.ts";
import { appendOnce, readRange, renameOver, statOf } from "../../store/files.ts";
import type { Log } from "../../store/log.ts";

/** What to take out of a file. */
export interface Cut {
  readonly entry: (entry: Entry) => boolean;
  /** For each line that is part of no entry. */
  readonly strayLine: (line: string) => boolean;
}

/** Time for a shell that opened the old file to finish its write. Khala's own writers notice the swap by themselves. */
const GRACE_MS = 300;

function without(log: Log<Entry>, bytes: Buffer, cut: Cut): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  let at = 0;
  const keepUpTo = (end: number, keeps: boolean): void => {
    if (keeps) length += bytes.copy(kept, length, at, end);
    at = end;
  };
  const passGap = (end: number): void => {
    while (at < end) {
      const lineEnd = Math.min(end, bytes.indexOf(10, at) + 1 || end);
      keepUpTo(lineEnd, !cut.strayLine(bytes.toString("utf8", at, lineEnd)));
    }
  };
  for (const { entry, start, end } of eachEntry(log.format, bytes)) {
    passGap(start);
    if (end > at) keepUpTo(end, !cut.entry(entry));
  }
  passGap(bytes.length);
  return kept.subarray(0, length);
}

function readFrom(path: string, start: number): Buffer {
  return readRange(path, start, Math.max(start, statOf(path)?.size ?? 0));
}

/** The names that a rewrite works under. Only a killed one leaves them behind. */
export function leftoversOf({ path }: Log<Entry>): [old: string, next: string] {
  return [`${path}.purge-old`, `${path}.purge-new`];
}

/**
 * Replaces the file by one without the cut parts, all other bytes unchanged. Writers take no lock, so the old file
 * stays under a second name for a moment, and whatever still lands in it is carried over.
 */
export async function rewrite(log: Log<Entry>, cut: Cut): Promise<void> {
  const [old, next] = leftoversOf(log);
  for (const path of [old, next]) rmSync(path, { force: true });
  const stat = log.stat();
  if (!stat) return;
  const bytes = readFrom(log.path, 0);
  const kept = without(log, bytes, cut);
  if (kept.length === bytes.length) return;

  try {
    linkSync(log.path, old);
    writeFileSync(next, kept, { flag: "wx", mode: stat.mode, flush: true });
    // Someone else has replaced the file since it was read.
    if (statOf(old)?.ino !== stat.ino) return await rewrite(log, cut);
    const meanwhile = readFrom(old, bytes.length);
    // A record that is only half there stays behind, to be carried over whole.
    const { unfinished, resume } = log.format.parse(meanwhile);
    const copied = meanwhile.subarray(0, unfinished ? resume : undefined);
    appendOnce(next, copied);
    renameOver(next, log.path);

    await sleep(GRACE_MS);
    const late = readFrom(old, bytes.length + copied.length);
    if (late.length === 0) return;
    const present = new Set(log.format.parse(readFrom(log.path, kept.length)).entries.map((entry) => entry.key));
    const rest = without(log, late, { entry: (entry) => present.has(entry.key), strayLine: () => false });
    if (rest.toString().trim() !== "") appendOnce(log.path, rest);
  } finally {
    for (const path of [old, next]) rmSync(path, { force: true });
  }
}
