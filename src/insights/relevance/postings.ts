import type { Doc } from "./doc.ts";
import { Lists, type StoredLists } from "./lists.ts";
import { Numbering, type StoredNumbering } from "./numbering.ts";
import { finderOf, fold, termsOf, wordsOf } from "./terms.ts";

// A posting is one integer: a doc's position, flags for the fields that hold the term, and its strength there.
export const DOC_SHIFT = 8;
export const IN_TITLE = 0x80;
export const IN_BODY = 0x40;
export const STRENGTH = 0x3f;

const NONE = new Uint32Array(0);
const ANY_WORD = /[\w\x80-\uffff]/g;
const MOST_CHUNKS = 20_000;
const KEPT_CHUNKS = 4000;

/** Whether a character can be inside a word. Wider than `wordsOf`, and much faster. */
function inChunk(code: number): boolean {
  const letter = code | 0x20;
  return (letter > 96 && letter < 123) || (code > 47 && code < 58) || code === 45 || code === 95 || code > 127;
}

export interface StoredPostings {
  readonly ids: StoredNumbering;
  readonly lists: StoredLists;
}

/** For each term, the docs that have it. Given some terms, it reads only the words that may hold those. */
export class Postings {
  readonly #ids: Numbering;
  readonly #lists: Lists;
  readonly #finder: RegExp;
  /** The term ids of stretches of text already seen: most words come again. */
  readonly #chunks = new Map<string, number[]>();
  /** By term id, for the doc being read. */
  #frequencies = new Float64Array();
  #fields = new Uint8Array();

  constructor({ only, stored }: { only?: readonly string[]; stored?: StoredPostings | undefined }) {
    this.#ids = new Numbering(stored?.ids);
    this.#lists = new Lists(stored?.lists);
    this.#finder = only ? finderOf(only) : ANY_WORD;
    for (const term of only ?? []) this.#idOf(term);
  }

  /** Docs must come in order. The numbers are BM25F's, with fixed usual lengths so that no doc depends on another. */
  add(doc: Doc, position: number): void {
    const { title, body } = doc;
    const paths = doc.givenPaths ?? doc.paths;
    const found: number[] = [];
    this.#read(title, 2 / (0.5 + title.length / 100), IN_TITLE, found);
    this.#read(body, 0.7 / (0.5 + body.length / 500), IN_BODY, found);
    if (paths.length > 0) this.#read(paths.join(" "), 1 / paths.length, 0, found);
    for (const id of found) {
      const frequency = this.#frequencies[id] as number;
      const strength = Math.ceil((STRENGTH * frequency) / (frequency + 1.2));
      this.#lists.push(id, (position << DOC_SHIFT) | (this.#fields[id] as number) | strength);
      this.#frequencies[id] = this.#fields[id] = 0;
    }
  }

  get(term: string): Uint32Array {
    const id = this.#ids.find(term);
    return id === undefined ? NONE : this.#lists.get(id);
  }

  toStored(): StoredPostings {
    return { ids: this.#ids.toStored(), lists: this.#lists.toStored() };
  }

  /** Empties the cache of chunks if it is large. It only helps while many docs are added in a row. */
  settle(): void {
    if (this.#chunks.size > KEPT_CHUNKS) this.#chunks.clear();
  }

  #read(raw: string, weight: number, field: number, found: number[]): void {
    const text = fold(raw);
    const finder = this.#finder;
    for (finder.lastIndex = 0; finder.test(text); ) {
      let end = finder.lastIndex;
      let start = end - 1;
      while (start > 0 && inChunk(text.charCodeAt(start - 1))) start--;
      while (end < text.length && inChunk(text.charCodeAt(end))) end++;
      finder.lastIndex = end;
      for (const id of this.#idsIn(text.slice(start, end))) {
        const frequency = this.#frequencies[id] as number;
        if (frequency === 0) found.push(id);
        this.#frequencies[id] = frequency + weight;
        this.#fields[id] = (this.#fields[id] as number) | field;
      }
    }
  }

  #idsIn(chunk: string): number[] {
    let ids = this.#chunks.get(chunk);
    if (ids) return ids;
    ids = [];
    for (const word of wordsOf(chunk)) {
      for (const term of termsOf(word))
        if (this.#finder === ANY_WORD || this.#ids.find(term) !== undefined) ids.push(this.#idOf(term));
    }
    if (this.#chunks.size === MOST_CHUNKS) this.settle();
    this.#chunks.set(chunk, ids);
    return ids;
  }

  #idOf(term: string): number {
    const id = this.#ids.idOf(term);
    if (id >= this.#fields.length) {
      const [frequencies, fields] = [this.#frequencies, this.#fields];
      this.#frequencies = new Float64Array(2 * id + 2);
      this.#fields = new Uint8Array(2 * id + 2);
      this.#frequencies.set(frequencies);
      this.#fields.set(fields);
    }
    return id;
  }
}
