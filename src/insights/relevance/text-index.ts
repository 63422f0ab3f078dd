import type { Doc } from "./doc.ts";
import { DOC_SHIFT, Postings, STRENGTH, type StoredPostings } from "./postings.ts";
import type { Query } from "./query.ts";
import { sieveOf } from "./terms.ts";

/** A term of a query that some doc has. */
export interface Found {
  readonly term: string;
  readonly weight: number;
  readonly postings: Uint32Array;
}

export interface StoredTextIndex extends StoredPostings {
  readonly size: number;
}

/** Past this many terms a scan costs as much as the whole index. */
export const MOST_SCANNED_TERMS = 120;
/** Indexing this many docs is quicker than compiling a scan's regular expression. */
const FEW_DOCS = 8;
/** Past this many docs, it pays to compile a second pattern that rules most of them out before the scan. */
const MANY_DOCS = 500;
/** After this many scans the index is built: they have cost as much, and more are likely to come. */
const MOST_SCANS = 8;

/** Finds terms in a growing list of docs: by index as far as one is built, and by a scan beyond. */
export class TextIndex {
  readonly #docs: readonly Doc[];
  readonly #postings: Postings;
  readonly #scratch: [Float32Array, Float32Array] = [new Float32Array(), new Float32Array()];
  #indexed: number;
  #scans = 0;

  constructor(docs: readonly Doc[], stored?: StoredTextIndex) {
    this.#docs = docs;
    this.#postings = new Postings({ stored });
    this.#indexed = stored?.size ?? 0;
  }

  toStored(): StoredTextIndex {
    this.build();
    return { ...this.#postings.toStored(), size: this.size };
  }

  get size(): number {
    return this.#docs.length;
  }

  /** Indexes docs until `Date.now()` passes the deadline. True when none is left. */
  build(deadline = Infinity): boolean {
    while (this.#indexed < this.size) {
      this.#postings.add(this.#docs[this.#indexed] as Doc, this.#indexed++);
      if (this.#indexed % 16 === 0 && Date.now() >= deadline) return false;
    }
    this.#postings.settle();
    return true;
  }

  /** The postings of each term, oldest doc first. */
  find(terms: readonly string[]): Uint32Array[] {
    const left = this.size - this.#indexed;
    if (left > 0 && (left <= FEW_DOCS || terms.length > MOST_SCANNED_TERMS || ++this.#scans > MOST_SCANS)) this.build();
    if (this.#indexed === this.size || terms.length === 0) return terms.map((term) => this.#postings.get(term));
    const scan = new Postings({ only: terms });
    const sieve = this.size - this.#indexed > MANY_DOCS ? sieveOf(terms) : undefined;
    for (let at = this.#indexed; at < this.size; at++) {
      const doc = this.#docs[at] as Doc;
      if (!sieve || doc.mayMatch?.(sieve) !== false) scan.add(doc, at);
    }
    return terms.map((term) => {
      const [older, newer] = [this.#postings.get(term), scan.get(term)];
      const postings = new Uint32Array(older.length + newer.length);
      postings.set(older);
      postings.set(newer, older.length);
      return postings;
    });
  }

  /**
   * A zero for each doc, in an array that the next call with this `slot` reuses. Allocating costs more than most searches.
   */
  scratch(slot: 0 | 1): Float32Array {
    if (this.#scratch[slot].length < this.size) this.#scratch[slot] = new Float32Array(this.size + (this.size >> 3));
    return this.#scratch[slot].subarray(0, this.size).fill(0);
  }

  /** BM25's weight for a term that so many docs have. */
  rarity(count: number): number {
    return Math.log(1 + (this.size - count + 0.5) / (count + 0.5));
  }

  /** Each doc's BM25 score and how many of the terms it has, both in scratch memory, and the terms that any doc has. */
  score(query: Query): { scores: Float32Array; counts: Float32Array; found: Found[] } {
    const [scores, counts] = [this.scratch(0), this.scratch(1)];
    const lists = this.find([...query.keys()]);
    const found = [...query]
      .map(([term, weight], at) => ({ term, weight, postings: lists[at] as Uint32Array }))
      .filter(({ postings }) => postings.length > 0);
    for (const { postings, weight } of found) {
      tally(scores, counts, postings, (weight * this.rarity(postings.length)) / STRENGTH);
    }
    return { scores, counts, found };
  }
}

function tally(scores: Float32Array, counts: Float32Array, postings: Uint32Array, weight: number): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number;
    const doc = posting >>> DOC_SHIFT;
    scores[doc] = (scores[doc] as number) + weight * (posting & STRENGTH);
    counts[doc] = (counts[doc] as number) + 1;
  }
}
