import type { InsightEntry, Unreadable } from "../format/entries.ts";
import { AHEAD } from "../format/headings.ts";
import { KEY_LENGTH } from "../format/identity.ts";
import { insightFormat } from "../format/insights.ts";
import type { Position } from "../store/position.ts";
import { Catalog, InsightDoc, type UnparsedEntry } from "./catalog.ts";
import { Ranker, type StoredRanker } from "./relevance/ranker.ts";

const LINE_FEED = 10;

/** A catalog without its text. The lists have one item for each insight. */
export interface StoredCatalog {
  readonly position: Position;
  readonly unreadable: readonly Unreadable[];
  readonly starts: Uint32Array;
  readonly ids: readonly string[];
  /** Without a separator. */
  readonly keys: string;
  readonly endsOrLapses: Uint8Array;
  readonly ranker: StoredRanker;
}

export function toStored({ position, unreadable, starts, docs, ranker }: Catalog): StoredCatalog {
  return {
    position: { ...position },
    unreadable,
    starts: Uint32Array.from(starts),
    ranker: ranker.toStored(),
    ids: docs.map((doc) => doc.id),
    keys: docs.map((doc) => doc.key).join(""),
    endsOrLapses: Uint8Array.from(docs, (doc) => Number(doc.endsOrLapses)),
  };
}

/** `file` holds the bytes that the catalog was made from. */
export function fromStored(stored: StoredCatalog, file: Buffer): Catalog {
  const docs = stored.ids.map((_, at) => new InsightDoc(new StoredEntry(stored, at, file)));
  return new Catalog(stored, { docs, starts: Array.from(stored.starts), ranker: new Ranker(docs, stored.ranker) });
}

class StoredEntry implements UnparsedEntry {
  readonly #stored: StoredCatalog;
  readonly #at: number;
  readonly #file: Buffer;

  constructor(stored: StoredCatalog, at: number, file: Buffer) {
    this.#stored = stored;
    this.#at = at;
    this.#file = file;
  }

  get id(): string {
    return this.#stored.ids[this.#at] as string;
  }

  get key(): string {
    return this.#stored.keys.slice(this.#at * KEY_LENGTH, (this.#at + 1) * KEY_LENGTH);
  }

  get endsOrLapses(): boolean {
    return this.#stored.endsOrLapses[this.#at] === 1;
  }

  parse(): InsightEntry {
    const { starts } = this.#stored;
    const next = starts[this.#at + 1] ?? this.#file.length;
    // Where the next entry starts inside a line, it takes the rest of that line to tell headings from text.
    const end = this.#file[next - 1] === LINE_FEED ? next : next + AHEAD;
    const { entries, unfinished } = insightFormat.parse(this.#file.subarray(starts[this.#at], end));
    // Without the next heading, a block that lacks its closing rule looks unfinished.
    const entry = (entries[0] ?? unfinished?.entry) as InsightEntry;
    entry.adoptKey(this.key);
    return entry;
  }
}
