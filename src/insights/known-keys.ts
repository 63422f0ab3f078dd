import { rmSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { InsightEntry } from "../format/entries.ts";
import { keyOfNumber, numberOfKey } from "../format/identity.ts";
import { KeyMap } from "../format/key-map.ts";
import { tryOrLog } from "../store/error-log.ts";
import { readRange, replaceFile, statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";

// After a formatter or git has rewritten the insights, each session needs every key to tell what is new to it, and a
// hook is waiting. Most entries are as they were, so a large project keeps its keys by a quick checksum of each entry.

/** Fewer keys than this are soon worked out. */
export const MANY_KEYS = 20_000;
const PAIR_BYTES = 16;

function fileOf({ place }: Project): string {
  return join(place.state, "insights.keys");
}

/** 53 bits, so that no two entries of a full file are likely to share one. */
function checksumOf(entry: InsightEntry): number {
  return crc32(entry.verbatim) + 2 ** 32 * (crc32(entry.title) >>> 11);
}

/** Takes all entries of the file. */
export function storeKeys(project: Project, entries: readonly InsightEntry[]): void {
  const pairs = Buffer.alloc(PAIR_BYTES * entries.length);
  let at = 0;
  for (const entry of entries)
    at = pairs.writeDoubleLE(numberOfKey(entry.key), pairs.writeDoubleLE(checksumOf(entry), at));
  tryOrLog(project.place, "store the insights' keys", () => replaceFile(fileOf(project), pairs));
}

/** Takes all entries of the file, and gives those that are unchanged their keys. */
export function adoptKeys(project: Project, entries: readonly InsightEntry[]): void {
  if (entries.length < MANY_KEYS) return;
  const known = tryOrLog(project.place, "read the insights' keys", () => read(fileOf(project)));
  let unknown = 0;
  for (const entry of entries) {
    const key = known?.get(checksumOf(entry));
    if (key === undefined) unknown++;
    else entry.adoptKey(keyOfNumber(key));
  }
  if (unknown >= MANY_KEYS / 2) storeKeys(project, entries);
}

function read(file: string): KeyMap {
  const size = statOf(file)?.size ?? 0;
  const bytes = size > 0 ? readRange(file, 0, size) : Buffer.alloc(0);
  const known = new KeyMap();
  for (let at = 0; at + PAIR_BYTES <= bytes.length; at += PAIR_BYTES) {
    const [checksum, key] = [bytes.readDoubleLE(at), bytes.readDoubleLE(at + PAIR_BYTES / 2)];
    // A damaged file may hold any number.
    if (Number.isSafeInteger(checksum) && Number.isSafeInteger(key)) known.set(checksum, key);
  }
  return known;
}

export function removeKeys(project: Project): void {
  rmSync(fileOf(project), { force: true });
}
