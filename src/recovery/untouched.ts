import { crc32 } from "node:zlib";
import type { Entry, Span } from "../format/entries.ts";
import { isId } from "../format/identity.ts";
import type { Log } from "../store/log.ts";

interface Held extends Span {
  readonly checksum: number;
  isInFile: boolean;
}

/** Takes a record of the copy that has to be compared after all. */
type Release<T> = (record: T, isInFile: boolean) => void;

/**
 * Keeps from the comparison those entries that a rewrite left as they were, which in a large file is nearly all. A
 * checksum shows that in a fraction of the time of a key. It is enough for a record with an id that no other has, since
 * all wordings of an entry share their stored id.
 */
export class Untouched<T extends Entry> {
  readonly #copy: Log<T>;
  readonly #release: Release<T>;
  /** By id. Null once it has been released. */
  readonly #held = new Map<unknown, Held | null>();

  constructor(copy: Log<T>, release: Release<T>) {
    this.#copy = copy;
    this.#release = release;
  }

  /** Takes the copy's records in order. False for one that has to be compared. */
  holds(record: T, { start, end }: Span): boolean {
    const id = record.storedId;
    if (!isId(id)) return false;
    if (this.#held.has(id) || (record.metaMayMatch(/edits/) && record.meta.editsKey !== undefined)) {
      this.#giveUp(id);
      return false;
    }
    this.#held.set(id, { start, end, checksum: crc32(record.verbatim), isInFile: false });
    return true;
  }

  /** Takes the file's entries. False for one that has to be compared. */
  includes(entry: T): boolean {
    const held = this.#held.get(entry.storedId);
    if (!held) return false;
    if (held.checksum === crc32(entry.verbatim)) held.isInFile = true;
    else this.#giveUp(entry.storedId);
    return this.#held.get(entry.storedId) === held;
  }

  /** Whether the file lacked any that are held. */
  get hasLost(): boolean {
    for (const held of this.#held.values()) if (held && !held.isInFile) return true;
    return false;
  }

  #giveUp(id: unknown): void {
    const held = this.#held.get(id);
    this.#held.set(id, null);
    if (held) this.#release(this.#copy.at(held), held.isInFile);
  }
}
