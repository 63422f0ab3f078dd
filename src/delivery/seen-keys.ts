import { readFileSync } from "node:fs";
import { hash } from "../format/hash.ts";
import type { InsightDoc } from "../insights/catalog.ts";
import type { Session } from "../sessions/session.ts";
import { replaceFile, stampOf, statOf } from "../store/files.ts";

/**
 * The keys that existed at a reader's briefings. They are many, so they stay out of the journal that every hook
 * replays, and are stored as sorted numbers, which can be searched as they are read.
 */
export class SeenKeys {
  readonly #path: string;
  #loaded = { stamp: "", numbers: new Float64Array() };

  constructor(session: Session) {
    this.#path = session.fileFor("seen");
  }

  /** A test that is good until the next briefing. */
  matcher(): (token: string) => boolean {
    const numbers = this.#numbers();
    return (token) => includes(numbers, numberOf(token));
  }

  /** The docs whose keys were not seen, or are among `others`. It parses none. */
  unseen(docs: readonly InsightDoc[], others: Iterable<string>): InsightDoc[] {
    const numbers = this.#numbers();
    const wanted = new Set(Array.from(others, numberOf));
    return docs.filter(({ keyNumber }) => wanted.has(keyNumber) || !includes(numbers, keyNumber));
  }

  /** Earlier keys stay: an entry that a checkout took away is no news when it comes back. */
  extend(docs: readonly InsightDoc[], tokens: readonly string[]): void {
    const before = this.#numbers();
    const given = docs.map((doc) => doc.keyNumber).concat(tokens.map(numberOf));
    const added = before.length > 0 ? given.filter((number) => !includes(before, number)) : given;
    if (added.length === 0) return;
    const all = new Float64Array(before.length + added.length);
    all.set(before);
    all.set(added, before.length);
    replaceFile(this.#path, Buffer.from(all.sort().buffer));
  }

  #numbers(): Float64Array {
    const stamp = stampOf(statOf(this.#path));
    if (stamp !== this.#loaded.stamp) {
      // A copy, since a small Buffer lies anywhere in a shared pool.
      const { buffer, length } = new Uint8Array(stamp ? readFileSync(this.#path) : []);
      this.#loaded = { stamp, numbers: new Float64Array(buffer, 0, length >> 3) };
    }
    return this.#loaded.numbers;
  }
}

function numberOf(token: string): number {
  // Keys, and the ids that Khala makes, are numbers in base 36 as they stand.
  return Number.parseInt(/^-?[a-z\d]{1,11}$/.test(token) ? token : hash(token), 36);
}

function includes(sorted: Float64Array, wanted: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < wanted) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === wanted;
}
