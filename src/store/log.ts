import type { Stats } from "node:fs";
import { hasCode, KhalaError, messageOf } from "../errors.ts";
import type { Entry, Format, Scan, Span, Unreadable } from "../format/entries.ts";
import { isId } from "../format/identity.ts";
import { LIMITS } from "../format/limits.ts";
import { notAmong } from "../format/sameness.ts";
import { eachEntry } from "../format/slices.ts";
import { appendRecord, readRange, stampOf, statOf } from "./files.ts";
import {
  type Checksums,
  checksumsOf,
  hasCoarseTimes,
  isSamePlace,
  isUnchanged,
  type Position,
  positionAt,
  readAppended,
} from "./position.ts";
import { slicesOf } from "./slices.ts";
import { settle } from "./unfinished.ts";

export interface LogRead<T> {
  /** As stored: not yet redacted, and with any duplicates. */
  readonly entries: readonly T[];
  /** The same object as before when nothing has changed. */
  readonly position: Position;
  /** True when `entries` is the whole file and not only what follows the position given. */
  readonly whole: boolean;
  /** Of the part that was read. Line numbers are the file's only when that is the whole. */
  readonly unreadable: readonly Unreadable[];
}

/** The file from `start` to `size` was read, and from `skipped` on parsed. */
interface Parsed<T extends Entry> extends Pick<Position, "stamp" | "start" | "size"> {
  readonly scan: Scan<T>;
  readonly skipped: number;
  readonly checksums: () => Checksums;
}

/** Room for what other writers put between some entries and the end of the file. */
export const NEIGHBOURS = 100;

/** More entries than are worth holding a second reading of. */
const MANY = 50_000;
const PAGE_BYTES = 4096;
const BATCH = 10_000;

/** One append-only file that anyone may also rewrite. */
export class Log<T extends Entry> {
  readonly path: string;
  readonly format: Format<T>;
  // After a rewrite several readers in one process ask for the whole file in a row.
  #lastWhole: WeakRef<Parsed<T>> | undefined;
  // And after an append, for the same few entries.
  #lastTail: { from: Position; reading: LogRead<T> } | undefined;

  constructor(path: string, format: Format<T>) {
    this.path = path;
    this.format = format;
  }

  /** The folder must exist. */
  append(entries: readonly T[]): void {
    const textOf = (mayBeCut: boolean): string =>
      entries.map((entry) => this.format.serialize(entry, { mayBeCut })).join("");
    const text = textOf(entries.length > 1);
    const length = Buffer.byteLength(text);
    const size = this.stat(length)?.size ?? 0;
    // The system writes a page at a time, and a kill takes effect only between two.
    const crossesPages = entries.length === 1 && (size % PAGE_BYTES) + length > PAGE_BYTES;
    try {
      appendRecord(this.path, crossesPages ? textOf(true) : text);
    } catch (cause) {
      const advice = hasCode(cause, "EROFS", "EPERM")
        ? "If an agent's sandbox forbids it, use Khala's `share` tool."
        : "Free some space or mend its permissions, then try again.";
      const message = `Could not write to ${this.path}: ${messageOf(cause)}. ${advice}`;
      throw new KhalaError("write-failed", message, { cause });
    }
  }

  /** Any number, in as many writes as keep the text held at once small. */
  appendMany(entries: readonly T[]): void {
    for (let at = 0; at < entries.length; at += BATCH) this.append(entries.slice(at, at + BATCH));
  }

  /**
   * What follows a position, or everything if there is none or the file was rewritten.
   * An `eager` reader, which can take an entry back, gets an unclosed last one as soon as it looks whole.
   * With `lastBytes`, "everything" is only the records in that much of the file's end.
   */
  since(from: Position | undefined, { eager = false, lastBytes = Infinity } = {}): LogRead<T> {
    const stat = this.stat();
    if (from && isUnchanged(from, stat)) return { entries: [], position: from, whole: false, unreadable: [] };
    try {
      return (from && stat && this.#appended(stat, from, eager)) ?? this.#whole(stat, eager, lastBytes);
    } catch (error) {
      if (hasCode(error, "ENOENT")) return this.#whole(undefined, eager, lastBytes);
      throw error;
    }
  }

  all(): LogRead<T> {
    return this.since(undefined, { eager: true });
  }

  /** Every entry in turn, or those in `lastBytes` at the file's end, for a caller that keeps few. Fragments are among them. */
  *each(lastBytes = Infinity): Generator<T> {
    for (const { entry } of this.#spans(lastBytes)) yield entry;
  }

  /** The same with each entry's place in the file, of which only the first `size` bytes count. No fragments. */
  *spans(lastBytes = Infinity, size?: number): Generator<{ entry: T } & Span> {
    for (const span of this.#spans(lastBytes, size)) if (!("wholeId" in span.entry)) yield span;
  }

  *#spans(lastBytes: number, size = this.stat()?.size ?? 0): Generator<{ entry: T } & Span> {
    if (size === 0) return;
    for (const slice of slicesOf(this.path, this.format, this.startOfLast(lastBytes, size), size)) {
      for (const { entry, start, end } of eachEntry(this.format, slice.bytes)) {
        yield { entry, start: slice.start + start, end: slice.start + end };
      }
    }
  }

  /** The entry that `spans` gave for this place. */
  at({ start, end }: Span): T {
    const { entries, unfinished } = this.format.parse(readRange(this.path, start, end));
    const entry = entries[0] ?? unfinished?.entry;
    if (!entry) throw new KhalaError("unavailable", `${this.path} changed while it was read. Try again.`);
    return entry;
  }

  /** Where the record starts that lies `lastBytes` before the end of a file of that size. */
  startOfLast(lastBytes: number, size: number): number {
    if (size <= lastBytes) return 0;
    const cut = size - lastBytes;
    const from = Math.max(0, cut - LIMITS.recordBytes);
    const bytes = readRange(this.path, from, Math.min(size, cut + LIMITS.recordBytes));
    return from + this.format.recordStart(bytes, cut - from);
  }

  /** The last `count` entries, at a cost that does not depend on what comes before them. */
  last(count: number): Pick<LogRead<T>, "entries" | "unreadable" | "whole"> {
    const stat = this.stat();
    for (let length = count * 256; stat && length < stat.size; length *= 4) {
      const bytes = readRange(this.path, stat.size - length, stat.size);
      const scan = this.format.parse(bytes);
      // The slice may begin inside a record, so its first entry is not trusted.
      const first = scan.entries.length > count ? scan.entries.at(-count) : undefined;
      if (!first) continue;
      const { entries, unreadable } = settle(scan, stat, true);
      const firstLine = countLines(bytes.subarray(0, first.start));
      const inside = unreadable.filter(({ line }) => line > firstLine);
      const above = inside.length > 0 ? countLines(readRange(this.path, 0, stat.size - length)) : 0;
      const renumbered = inside.map(({ line, reason }) => ({ line: line + above, reason }));
      return { entries: entries.slice(-count), unreadable: renumbered, whole: false };
    }
    const { entries, unreadable } = this.all();
    return { entries: entries.slice(-count), unreadable, whole: entries.length <= count };
  }

  /** Those of the entries that the file does not hold in any wording. Unless `thorough`, only its end is searched. */
  lacking(entries: readonly T[], { thorough = true } = {}): readonly T[] {
    if (entries.length === 0) return entries;
    if (entries.length > MANY) return notAmong(entries, this.each());
    const end = this.last(entries.length + NEIGHBOURS);
    const lacking = notAmong(entries, end.entries);
    return thorough && !end.whole && lacking.length > 0 ? notAmong(lacking, this.#around(lacking)) : lacking;
  }

  /** At least those entries that share an id with one of these. A search for the ids spares parsing most of the file. */
  *#around(entries: readonly T[]): Generator<T> {
    const ids = entries.map(({ storedId }) => storedId);
    if (ids.length > NEIGHBOURS || !ids.every(isId)) return yield* this.each();
    const pattern = new RegExp(ids.join("|"));
    for (const { bytes } of slicesOf(this.path, this.format, 0, this.stat()?.size ?? 0)) {
      if (pattern.test(bytes.toString("latin1"))) for (const { entry } of eachEntry(this.format, bytes)) yield entry;
    }
  }

  /** The closed entries whose stored bytes, read as Latin-1, match a global pattern. Parses only those. */
  matching(pattern: RegExp, lastBytes = Infinity): T[] {
    const stat = this.stat();
    if (!stat) return [];
    const bytes = readRange(this.path, Math.max(0, stat.size - lastBytes), stat.size);
    const found: T[] = [];
    let end = 0;
    for (const { index } of bytes.toString("latin1").matchAll(pattern)) {
      if (index < end) continue;
      const start = this.format.recordStart(bytes, index);
      for (let length = index - start + 512; ; length *= 4) {
        const { entries, resume } = this.format.parse(bytes.subarray(start, start + length));
        // Only the start of a later record, or the end of the file, shows that this one is complete.
        if (resume <= index - start && start + length < bytes.length) continue;
        const entry = entries.find((candidate) => candidate.start <= index - start && index - start < candidate.end);
        if (entry) found.push(entry);
        end = start + (entry?.end ?? (resume > index - start ? index - start : length));
        break;
      }
    }
    return found;
  }

  #appended(stat: Stats, from: Position, eager: boolean): LogRead<T> | undefined {
    const known = this.#lastTail;
    if (known && isSamePlace(known.from, from) && isUnchanged(known.reading.position, stat)) return known.reading;
    const appended = readAppended(this.path, stat, from);
    if (!appended) return undefined;
    const scan = this.format.parse(appended.bytes);
    const first = scan.entries[0] ?? scan.unfinished?.entry;
    if (from.last !== undefined && first?.key !== from.last) return undefined;

    const { entries, unreadable, last, heldUntil } = settle(scan, stat, eager);
    const resume = from.resume + scan.resume;
    const position = {
      ...appended.next,
      resume,
      last: last ?? (resume === from.resume ? from.last : undefined),
      heldUntil,
    };
    const reading = {
      entries: from.last === undefined ? entries : entries.slice(1),
      position,
      whole: false,
      unreadable,
    };
    this.#lastTail = scan.unfinished || entries.length > NEIGHBOURS ? undefined : { from, reading };
    return reading;
  }

  #whole(stat: Stats | undefined, eager: boolean, lastBytes: number): LogRead<T> {
    const { scan, size, start, skipped, checksums } =
      stat && stat.size > lastBytes ? this.#parse(stat, lastBytes) : this.#parseAll(stat);
    const { entries, unreadable, last, heldUntil } = settle(scan, stat, eager);
    const position = positionAt(stat, { size, start, resume: skipped + scan.resume, last, heldUntil }, checksums);
    return { entries, position, whole: true, unreadable };
  }

  #parseAll(stat: Stats | undefined): Parsed<T> {
    const known = this.#lastWhole?.deref();
    if (known?.stamp === stampOf(stat) && !hasCoarseTimes(stat)) return known;
    const parsed = this.#parse(stat, Infinity);
    this.#lastWhole = new WeakRef(parsed);
    return parsed;
  }

  #parse(stat: Stats | undefined, lastBytes: number): Parsed<T> {
    // With room to find the start of the record that the cut falls in.
    const start = Math.max(0, (stat?.size ?? 0) - lastBytes - LIMITS.recordBytes);
    const bytes = stat ? readRange(this.path, start, stat.size) : Buffer.alloc(0);
    const cut = bytes.length > lastBytes ? this.format.recordStart(bytes, bytes.length - lastBytes) : 0;
    const scan = this.format.parse(bytes.subarray(cut));
    const [size, skipped] = [start + bytes.length, start + cut];
    return { scan, stamp: stampOf(stat), size, start, skipped, checksums: checksumsOf(bytes) };
  }

  /** Nothing for a missing file. Throws for one that must not be read, or that has no room for `adding` bytes. */
  stat(adding = 0): Stats | undefined {
    const stat = statOf(this.path);
    if (stat && !stat.isFile()) {
      throw new KhalaError("unsafe-store", `${this.path} is a link or something else than a plain file. Remove it.`);
    }
    if (stat && stat.size + adding > LIMITS.fileBytes) {
      const limit = `${LIMITS.fileBytes / 1024 / 1024} MiB`;
      const message = `${this.path} has ${stat.size} bytes, and the limit is ${limit}. Move it away to start a new one.`;
      throw new KhalaError("too-large", message);
    }
    return stat;
  }
}

export function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lines++;
  return lines;
}
