import { bestFirst } from "./best-first.ts";
import type { Doc } from "./doc.ts";
import { type Interest, scoreInterest } from "./interest.ts";
import { hasPassed } from "./lifespan.ts";
import { PathIndex, type StoredPathIndex } from "./path-index.ts";
import { findPhrases } from "./phrases.ts";
import { endsOf } from "./query.ts";
import { Rules, type StoredRules, withRules } from "./rules.ts";
import { scoreSearch } from "./search.ts";
import { findSimilar } from "./similarity.ts";
import { scoreStrongMatches } from "./strong-match.ts";
import { type StoredTextIndex, TextIndex } from "./text-index.ts";

export type { Doc, Interest };

interface Selection<T> {
  limit: number;
  /** Asked only of docs that would otherwise be returned. */
  keep?: (doc: T) => boolean;
}

/** The whole index as plain data. It holds numbers and hashes, but no text. */
export interface StoredRanker {
  readonly text: StoredTextIndex;
  readonly paths: StoredPathIndex;
  readonly rules: StoredRules;
}

const LONGEST_QUERY = 4000;
const LONGEST_PROMPT = 64_000;

/** Orders docs by what they bear on. Until `warm` has built the index it scans the docs, with the same results. */
export class Ranker<T extends Doc> {
  readonly #docs: T[];
  readonly #text: TextIndex;
  readonly #paths: PathIndex;
  readonly #rules: Rules<T>;

  /** Takes the docs oldest first, and the index of the first so many if there is one. */
  constructor(docs: Iterable<T>, stored?: StoredRanker) {
    this.#docs = [...docs];
    this.#text = new TextIndex(this.#docs, stored?.text);
    this.#paths = new PathIndex(this.#docs, stored?.paths);
    this.#rules = new Rules(this.#docs, stored?.rules);
  }

  toStored(): StoredRanker {
    return { text: this.#text.toStored(), paths: this.#paths.toStored(), rules: this.#rules.toStored() };
  }

  add(doc: T): void {
    this.#docs.push(doc);
  }

  /** Builds the index for about this long. True when it is complete. */
  warm(budgetMs = Infinity): boolean {
    const deadline = Date.now() + budgetMs;
    return [this.#paths, this.#text, this.#paths.words, this.#rules].every((index) => index.build(deadline));
  }

  /** The docs that have a word of the query or are about a path in it, best first. */
  search(query: string, selection: Selection<T>): T[] {
    return this.#select(scoreSearch(this.#text, this.#paths, endsOf(query, LONGEST_QUERY)), selection);
  }

  /**
   * All docs, those that bear most on the work first, and otherwise the newest. Lasting rules have places of their own,
   * and what speaks of a time that is over comes last.
   */
  rank(interest: Interest, { limit, keep }: Selection<T>): T[] {
    const scores = scoreInterest(this.#text, this.#paths, interest);
    const rules = this.#rules.best(scores, keep);
    const passed: T[] = [];
    const holds = (doc: T): boolean => {
      if (keep && !keep(doc)) return false;
      if (!hasPassed(doc)) return true;
      passed.push(doc);
      return false;
    };
    const ranked = this.#select(scores, { limit, keep: holds });
    return [...withRules(ranked, rules), ...passed].slice(0, limit);
  }

  newest(selection: Selection<T>): T[] {
    return this.#select(new Float32Array(this.#docs.length).fill(1), selection);
  }

  /** The docs that a prompt is plainly about, best first. Most prompts have none. */
  strongMatches(prompt: string, selection: Selection<T>): T[] {
    return this.#select(scoreStrongMatches(this.#text, this.#docs, endsOf(prompt, LONGEST_PROMPT)), selection);
  }

  /** The docs that have one of these phrases, given in lower case. Newest first. */
  saying(phrases: readonly string[]): T[] {
    return this.#newestFirst(findPhrases(this.#text, this.#docs, phrases));
  }

  /** The doc that this one repeats or restates, if any. */
  similar(doc: Doc, { keep }: Pick<Selection<T>, "keep"> = {}): T | undefined {
    return findSimilar(this.#text, this.#docs, doc).find((other) => !keep || keep(other));
  }

  /** The docs about a project-relative file, newest first. */
  about(file: string): T[] {
    return this.#docsOn(this.#paths.naming(file));
  }

  /** The docs about a path or anything below it, newest first. */
  within(path: string): T[] {
    return this.#docsOn([...this.#paths.naming(path), ...this.#paths.within(path)]);
  }

  #docsOn(pathIds: readonly number[]): T[] {
    return this.#newestFirst(pathIds.flatMap((id) => [...this.#paths.docsOn(id)]));
  }

  #newestFirst(positions: readonly number[]): T[] {
    return [...new Set(positions)].sort((a, b) => b - a).map((at) => this.#docs[at] as T);
  }

  #select(scores: Float32Array, { limit, keep }: Selection<T>): T[] {
    const selected: T[] = [];
    for (const at of bestFirst(scores)) {
      if (selected.length >= limit) break;
      const doc = this.#docs[at] as T;
      if (!keep || keep(doc)) selected.push(doc);
    }
    return selected;
  }
}
