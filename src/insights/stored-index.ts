import { rmSync } from "node:fs";
import { join } from "node:path";
import { DefaultSerializer, deserialize } from "node:v8";
import { crc32 } from "node:zlib";
import { tryOrLog } from "../store/error-log.ts";
import { readRange, replaceFile, stampOf, statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { VERSION } from "../version.ts";
import { type Catalog, LoadedCatalog } from "./catalog.ts";
import { MANY_KEYS, removeKeys, storeKeys } from "./known-keys.ts";
import { fromStored, type StoredCatalog, toStored } from "./stored-catalog.ts";

// Parsing and indexing thousands of insights takes many times as long as the rest of a command. So a briefing stores
// its catalog, and later processes parse only what they show and what was appended. The file holds numbers and ids but
// no text, and counts only while the insights still begin with the very bytes that it was made from.

/** Raise it with any change to what is stored, or to how entries, keys, terms, paths or rules are read from text. */
export const INDEX_LAYOUT = 2;

/** Fewer insights than this are as quick to index as to load. */
const MANY = 300;
const SUM_BYTES = 4;

/** Bun runs some hosts' plugins and has another format. A plugin lives long, and so indexes only once anyway. */
const HAS_V8 = process.versions.bun === undefined;

export function indexFile({ place }: Project): string {
  return join(place.state, "insights.index");
}

/** It covers the versions too, so another version's file is passed over like a damaged one. */
function checksumOf(payload: Buffer): number {
  return crc32(payload, crc32(`${VERSION} ${INDEX_LAYOUT} ${process.versions.v8}`));
}

/** For a caller that ranks: makes the stored catalog the project's, unless one is loaded already. */
export function loadStoredIndex(project: Project): void {
  const loaded = project.state(LoadedCatalog);
  loaded.catalog ??= tryOrLog(project.place, "read the insights' index", () => read(project));
}

function read(project: Project): Catalog | undefined {
  const length = statOf(indexFile(project))?.size ?? 0;
  if (!HAS_V8 || length <= SUM_BYTES) return undefined;
  const file = readRange(indexFile(project), 0, length);
  if (file.readUInt32LE() !== checksumOf(file.subarray(SUM_BYTES))) return undefined;
  const stored: StoredCatalog = deserialize(file.subarray(SUM_BYTES));
  const { size, sum } = stored.position;
  const stat = project.insights.stat();
  const bytes = stat && stat.size >= size ? readRange(project.insights.path, 0, size) : undefined;
  if (!stat || !bytes || crc32(bytes) !== sum) {
    // It may hold the hashes of words that were removed by hand.
    rmSync(indexFile(project), { force: true });
    return undefined;
  }
  // The bytes are the same, even if the file is a copy. Only what follows them is new.
  const position = { ...stored.position, inode: stat.ino, stamp: stat.size === size ? stampOf(stat) : "" };
  return fromStored({ ...stored, position }, bytes);
}

/** Stores the catalog once enough has been added that later processes would lose more time than this one does. */
export function storeIndex(project: Project, catalog: Catalog): void {
  const { docs, storedDocs, position } = catalog;
  if (!HAS_V8 || docs.length < MANY || docs.length - storedDocs < 50 + storedDocs / 200) return;
  // What becomes of a record that is still being written is not settled by the bytes alone.
  if (position.heldUntil !== undefined) return;
  tryOrLog(project.place, "store the insights' index", () => {
    const serializer = new DefaultSerializer();
    serializer.writeRawBytes(Buffer.alloc(SUM_BYTES));
    serializer.writeHeader();
    serializer.writeValue(toStored(catalog));
    const file = serializer.releaseBuffer();
    file.writeUInt32LE(checksumOf(file.subarray(SUM_BYTES)));
    replaceFile(indexFile(project), file);
    catalog.storedDocs = docs.length;
    if (docs.length - storedDocs >= MANY_KEYS)
      storeKeys(
        project,
        docs.map((doc) => doc.entry),
      );
  });
}

/** After a purge, not even the hashes of the removed words should stay. */
export function removeStoredIndex(project: Project): void {
  rmSync(indexFile(project), { force: true });
  removeKeys(project);
}
