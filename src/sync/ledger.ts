import type { Entry } from "../format/entries.ts";
import { appendOnce, readText } from "../store/files.ts";

/** What a slot on the server holds. A number is the position of a message that was dropped. */
export type Content = "entry" | "tombstone" | number;

/** The last message read. Its nonce, `mark`, tells it from another that a restored or wiped server has at that position. */
export interface Cursor {
  readonly seq: number;
  readonly mark: string;
}

/**
 * `key` is the one that the slot is made from. For an entry its own key follows, and its `wordsKey` if that is not the
 * slot's. Earlier releases recorded neither.
 */
export type SlotRecord = [slot: string, content: Content, key?: string, entryKey?: string, wordsKey?: string];

/** One line of the file. Without a cursor, it says that the stream is to be read again from its start. */
interface Batch {
  readonly sightings: readonly SlotRecord[];
  readonly cursor?: Cursor;
}

/**
 * What this clone has read from the server, kept as one line per batch. Whatever it lacks is uploaded, so there is no
 * outbox to lose. Losing the ledger costs one more reading of the stream.
 */
export class Ledger {
  readonly slots = new Map<string, Content>();
  cursor: Cursor | undefined;
  dropped = 0;
  readonly #path: string;
  /** Whether it was written by a release that did not note which wording a slot holds. */
  lacksWordings = false;
  readonly #slotsByKey = new Map<string, string>();
  readonly #entryKeysBySlot = new Map<string, string>();
  readonly #seenEntryKeys = new Set<string>();
  readonly #variantsByWordsKey = new Map<string, string[]>();

  constructor(path: string) {
    this.#path = path;
    for (const line of readText(path)?.split("\n") ?? []) {
      try {
        if (line) this.#apply(JSON.parse(line));
      } catch {
        // A torn line was never acted on, so the lines after it cover the same messages.
      }
    }
  }

  contentFor(key: string): Content | undefined {
    return this.slots.get(this.#slotsByKey.get(key) ?? "");
  }

  /** True even after the server has lost it. */
  hasSeen(key: string): boolean {
    return this.#slotsByKey.has(key);
  }

  hasSeenEntry(key: string): boolean {
    return this.#seenEntryKeys.has(key);
  }

  /** Whether the server has this very wording, or a tombstone for it. */
  holds({ key, wordsKey }: Entry): boolean {
    const held = this.#entryKeysBySlot.get(this.#slotsByKey.get(wordsKey) ?? "");
    const content = this.contentFor(wordsKey);
    if (content === "tombstone" || (content === "entry" && (held === key || held === wordsKey))) return true;
    return typeof this.contentFor(key) === "string";
  }

  /** The keys of the further slots, for texts that differ from the first only in their signs. */
  variantsOf(wordsKey: string): readonly string[] {
    return this.#variantsByWordsKey.get(wordsKey) ?? [];
  }

  record(batch: Batch): void {
    appendOnce(this.#path, `\n${JSON.stringify(batch)}`);
    this.#apply(batch);
  }

  /** Forgets what the server holds, after it turned out to have lost something. */
  startOver(): void {
    this.record({ sightings: [] });
  }

  #apply({ sightings, cursor }: Batch): void {
    for (const [slot, content, key, entryKey, wordsKey] of sightings) {
      if (key && content === "entry") {
        this.#entryKeysBySlot.set(slot, entryKey ?? key);
        this.#seenEntryKeys.add(entryKey ?? key);
        this.lacksWordings ||= entryKey === undefined;
        if (wordsKey) this.#variantsByWordsKey.set(wordsKey, [...this.variantsOf(wordsKey), key]);
      }
      this.slots.set(slot, content);
      if (key) this.#slotsByKey.set(key, slot);
      if (typeof content === "number") this.dropped++;
    }
    this.cursor = cursor;
    if (cursor) return;
    this.slots.clear();
    this.lacksWordings = false;
  }
}
