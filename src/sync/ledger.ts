import { appendOnce, readText } from "../store/files.ts";

/** What a slot on the server holds. A number is the position of a message that was dropped. */
export type Content = "entry" | "tombstone" | number;

/** The last message read. Its nonce, `mark`, tells it from another that a restored or wiped server has at that position. */
export interface Cursor {
  readonly seq: number;
  readonly mark: string;
}

export type SlotRecord = [slot: string, content: Content, key?: string];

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
  readonly #slotsByKey = new Map<string, string>();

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

  record(batch: Batch): void {
    appendOnce(this.#path, `\n${JSON.stringify(batch)}`);
    this.#apply(batch);
  }

  /** Forgets what the server holds, after it turned out to have lost something. */
  startOver(): void {
    this.record({ sightings: [] });
  }

  #apply({ sightings, cursor }: Batch): void {
    for (const [slot, content, key] of sightings) {
      this.slots.set(slot, content);
      if (key) this.#slotsByKey.set(key, slot);
      if (typeof content === "number") this.dropped++;
    }
    this.cursor = cursor;
    if (!cursor) this.slots.clear();
  }
}
