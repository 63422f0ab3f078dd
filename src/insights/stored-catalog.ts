import type { InsightEntry } from "../format/entries.ts";
import { AHEAD } from "../format/headings.ts";
import { keyOfNumber } from "../format/identity.ts";
import { insightFormat } from "../format/insights.ts";
import { Catalog, type Restored } from "./catalog.ts";

const LINE_FEED = 10;

/** A catalog without its text. */
export type StoredCatalog = Omit<Restored, "parse"> & Pick<Catalog, "position" | "unreadable">;

export function toStored({ position, unreadable, starts, docs, ranker }: Catalog): StoredCatalog {
  return {
    position: { ...position },
    unreadable,
    starts,
    ranker: ranker.toStored(),
    ids: docs.map((doc) => doc.id),
    keyNumbers: Float64Array.from(docs, (doc) => doc.keyNumber),
    endsOrLapses: Uint8Array.from(docs, (doc) => Number(doc.endsOrLapses)),
  };
}

/** `file` holds the bytes that the catalog was made from. */
export function fromStored(stored: StoredCatalog, file: Buffer): Catalog {
  const parse = (at: number): InsightEntry => {
    const next = stored.starts[at + 1] ?? file.length;
    // Where the next entry starts inside a line, it takes the rest of that line to tell headings from text.
    const end = file[next - 1] === LINE_FEED ? next : next + AHEAD;
    const { entries, unfinished } = insightFormat.parse(file.subarray(stored.starts[at], end));
    // Without the next heading, a block that lacks its closing rule looks unfinished.
    const entry = (entries[0] ?? unfinished?.entry) as InsightEntry;
    // Only a `sourceKey` written by hand can be too large.
    if (Number.isSafeInteger(stored.keyNumbers[at])) entry.adoptKey(keyOfNumber(stored.keyNumbers[at] as number));
    return entry;
  };
  return new Catalog(stored, { ...stored, parse });
}
