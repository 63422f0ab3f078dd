import { basename, join } from "node:path";
import type { Entry } from "../format/entries.ts";
import { isTracked } from "../git/worktrees.ts";
import { statOf } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import { ignoreFile } from "../store/place.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { notPurged } from "./purge/purged.ts";

/** An entry that is erased this soon was overwritten by a writer who had read the file before. Later, it may be meant. */
export const HEALING_MS = 5000;
const FOLLOWED_BYTES = 64 * 1024;

/**
 * When the store was last created, or git last worked on a tracked file. An entry that was written before then and is
 * now missing was removed by that action, on purpose, and must not be healed.
 */
export function deliberateErasure({ place }: Project, path: string): number {
  const folder = statOf(place.store);
  if (!folder || !statOf(path)) return Infinity;
  // Where birth times are not kept, Node may give the time of the last change instead.
  const born = folder.birthtimeMs === folder.ctimeMs ? 0 : folder.birthtimeMs;
  const index = place.git && isTracked(place.root, basename(path)) && join(place.git.common, "index");
  const witnesses = [ignoreFile(place.store), ...(index ? [index, `${index}.lock`] : [])];
  return Math.max(born, ...witnesses.map((file) => statOf(file)?.mtimeMs ?? 0));
}

interface Write {
  readonly entry: Entry;
  readonly at: number;
  isSeen: boolean;
  /** When the file last changed, as of the first check that missed the entry. */
  erasedAt?: number | undefined;
}

/** Watches over this process's latest appends to one file, and makes each again, once, if it is overwritten. */
export class Healer {
  readonly #project: Project;
  readonly #log: Log<Entry>;
  #writes: Write[] = [];
  #position: Position | undefined;
  #wasEmpty = false;

  constructor(project: Project, log: Log<Entry>) {
    this.#project = project;
    this.#log = log;
  }

  /** Starts to watch over entries that this process has just appended. */
  watch(entries: readonly Entry[]): void {
    const log = this.#log;
    if (this.#writes.length === 0) {
      const added = entries.reduce((bytes, entry) => bytes + Buffer.byteLength(log.format.serialize(entry)), 0);
      this.#wasEmpty = statOf(log.path)?.size === added;
    }
    // File times have fractions of a millisecond, which this clock drops, so it is rounded up.
    const at = Date.now() + 1;
    for (const entry of entries) this.#writes.push({ entry, at, isSeen: false });
  }

  get isWatching(): boolean {
    return this.#writes.length > 0;
  }

  /** Whether the last check missed an entry, and a further one has to decide. */
  get isInDoubt(): boolean {
    return this.#writes.some(({ isSeen }) => !isSeen);
  }

  /** A file that is being written back lacks entries for a moment. One is erased if two checks in a row miss it. */
  check(): void {
    if (this.#writes.length === 0) return;
    const log = this.#log;
    const stat = log.stat();
    const { missing, whole } = this.#findMissing();
    // A writer by hand keeps what it read, so an empty file is about to be filled, or was emptied on purpose.
    const isEmptied = stat?.size === 0 && !this.#wasEmpty;
    const isAtRest = !whole && (!isEmptied || Date.now() - stat.ctimeMs > HEALING_MS);
    const erased = this.#writes.filter((write) => isAtRest && write.erasedAt !== undefined && missing.has(write.entry));
    const settled = new Set(erased);
    this.#writes = this.#writes.filter((write) => {
      write.isSeen = !missing.has(write.entry);
      write.erasedAt = write.isSeen ? undefined : (write.erasedAt ?? stat?.ctimeMs ?? Infinity);
      return write.isSeen ? Date.now() - write.at <= HEALING_MS : !settled.has(write);
    });

    if (erased.length === 0 || isEmptied) return;
    const deliberateUpTo = deliberateErasure(this.#project, log.path);
    const due = erased.filter(({ at, erasedAt = Infinity }) => at >= deliberateUpTo && erasedAt - at <= HEALING_MS);
    const again = notPurged(
      this.#project,
      due.map(({ entry }) => entry),
    );
    if (again.length > 0) log.append(again);
  }

  #findMissing(): { missing: Set<Entry>; whole: boolean } {
    const log = this.#log;
    const { entries, position, whole } = log.since(this.#position, { lastBytes: FOLLOWED_BYTES });
    this.#position = position;
    const ids = new Set(entries.map(({ id }) => id));
    const unseen = this.#writes.filter(({ entry, isSeen }) => !ids.has(entry.id) && (whole || !isSeen));
    const missing = new Set(log.lacking(unseen.map(({ entry }) => entry)));
    // What was read counts only if no rewrite began meanwhile.
    return { missing, whole: whole || (missing.size > 0 && log.since(position, { lastBytes: 0 }).whole) };
  }
}
