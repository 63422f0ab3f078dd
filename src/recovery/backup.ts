import { mkdirSync, type Stats, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { KhalaError, quietly } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";
import { Log } from "../store/log.ts";
import type { Place } from "../store/place.ts";
import { isUnchanged, type Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { compareGains, compareWhole, type Pair } from "./backup-comparison.ts";
import { notPurged } from "./purge/purged.ts";

/** A burst of appends is looked through once, not after each. */
const CATCH_UP_EVERY_MS = 500;
/** Less than any other process takes to start. */
const KEEP_WITHIN_MS = 10;
/** How far back a stream is compared with its spare unasked, so that a hook costs the same at any size. */
const STREAM_WINDOW_BYTES = 2 * 1024 * 1024;
/** Past this, what Khala alone seems to have appended is looked through all the same. */
const MOST_UNCHECKED_BYTES = 16 * 1024;

/** How far the file has been looked through, and how large the copy was then. */
type Progress = Position & { readonly copySize: number };

/** Exists from when entries seemed to be gone from a file until someone has looked closely, and told the user. */
export function rewriteFlag({ state }: Place): string {
  return join(state, "spare", "rewritten");
}

/** A redacted copy of every entry that one of the two files has held. It lies where `git clean` does not reach. */
export class Spare<T extends Entry> implements Pair<T> {
  readonly log: Log<T>;
  readonly copy: Log<T>;
  readonly windowBytes: number;
  /** Told of each append by this process. */
  onAppend: ((entries: readonly T[]) => void) | undefined;
  readonly #place: Place;
  #position: Position | undefined;
  #caughtUpAt = 0;
  readonly #waiting: T[] = [];

  constructor(project: Project, log: Log<T>) {
    this.#place = project.place;
    this.log = log;
    this.copy = new Log(join(project.place.state, "spare", basename(log.path)), log.format);
    this.windowBytes = log.path === project.stream.path ? STREAM_WINDOW_BYTES : Infinity;
  }

  /** False until something was kept. Throws if the folder is a link, which an unpacked archive could bring. */
  exists(): boolean {
    const folder = dirname(this.copy.path);
    const stat = statOf(folder);
    if (stat && !stat.isDirectory()) throw new KhalaError("unsafe-store", `${folder} is not a folder. Remove it.`);
    return stat !== undefined;
  }

  begin(): void {
    if (!this.exists()) mkdirSync(dirname(this.copy.path), { recursive: true });
  }

  keep(entries: readonly T[]): void {
    this.begin();
    this.copy.appendMany(entries.map((entry) => this.log.format.redact(entry)));
  }

  /** The same a moment later, so that the writer has its answer first. For a process that stays. */
  keepSoon(entries: readonly T[]): void {
    if (this.#waiting.length === 0) setTimeout(() => quietly(() => this.flush()), KEEP_WITHIN_MS);
    this.#waiting.push(...entries);
  }

  flush(): void {
    if (this.#waiting.length > 0) this.keep(notPurged(this.#place, this.#waiting.splice(0)));
  }

  /** Copies what others wrote into the file by hand, and notes a rewrite. Mostly that is not due, and costs one stat. */
  catchUp({ now = false } = {}): void {
    const stat = statOf(this.log.path);
    const known = this.#position;
    if (known && isUnchanged(known, stat)) return;
    const hasGrown = known && stat?.ino === known.inode && stat.size > known.size;
    if ((hasGrown && !now && Date.now() - this.#caughtUpAt < CATCH_UP_EVERY_MS) || !this.exists()) return;

    this.flush();
    const file = `${this.copy.path}.position`;
    const stored = readJson<Progress>(file);
    const copyStat = this.copy.stat();
    const copySize = copyStat?.size ?? 0;
    const from = stored && stored.copySize <= copySize ? stored : undefined;
    this.#caughtUpAt = Date.now();
    if (!now && from && stat && copyStat && isInStep(from, stat, copyStat)) return;
    const { entries, position, whole } = this.log.since(from, { lastBytes: this.windowBytes });
    if (position !== from || copySize !== from.copySize) {
      const { unkept, hasLost } =
        from && !whole ? compareGains(this, entries, from.copySize) : compareWhole(this, entries);
      if (hasLost) writeFileSync(rewriteFlag(this.#place), "");
      this.keep(notPurged(this.#place, unkept));
      replaceFile(file, JSON.stringify({ ...position, copySize: this.copy.stat()?.size ?? 0 } satisfies Progress));
    }
    this.#position = position;
  }
}

/** Whether the file has only had Khala's own appends: the copy has grown by as much, and was the last to change. */
function isInStep(from: Progress, file: Stats, copy: Stats): boolean {
  const growth = file.size - from.size;
  if (file.ino !== from.inode || growth <= 0 || growth > MOST_UNCHECKED_BYTES || from.heldUntil) return false;
  return growth === copy.size - from.copySize && file.ctimeMs <= copy.mtimeMs;
}

const spares = new WeakMap<Log<Entry>, Spare<Entry>>();

function spareOf<T extends Entry>(project: Project, log: Log<T>): Spare<T> {
  const spare = spares.get(log) ?? new Spare<Entry>(project, log);
  spares.set(log, spare);
  return spare as unknown as Spare<T>;
}

/** The insights' spare, then the stream's. */
export function sparesOf(project: Project): [Spare<Entry>, Spare<Entry>] {
  return [spareOf<Entry>(project, project.insights), spareOf<Entry>(project, project.stream)];
}

/** Appends to one of the two files, and to its spare. */
export function appendWithSpare<T extends Entry>(project: Project, log: Log<T>, entries: readonly T[]): void {
  const spare = spareOf(project, log);
  if (!spare.onAppend) {
    // No background work looks after this process's project. What others wrote goes first, to keep the file's order.
    quietly(() => spare.begin());
    for (const each of sparesOf(project)) quietly(() => each.catchUp());
  }
  log.append(entries);
  quietly(() => {
    if (!spare.onAppend) return spare.keep(entries);
    spare.onAppend(entries);
    spare.keepSoon(entries);
  });
}
