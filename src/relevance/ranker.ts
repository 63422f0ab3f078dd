import { isAbout } from "./paths.ts";

export interface Doc {
  readonly title: string;
  readonly body: string;
  readonly paths: readonly string[];
}

/** What is known of a session's work. Prompts and files are oldest first. */
export interface Interest {
  task?: string;
  prompts?: readonly string[];
  files?: readonly string[];
}

interface Selection<T> {
  limit: number;
  keep?: (doc: T) => boolean;
}

function termsOf(text: string): Set<string> {
  const spaced = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return new Set(spaced.match(/[a-z0-9]+|\p{L}/gu));
}

export class Ranker<T extends Doc> {
  readonly #docs: T[];
  readonly #terms: Set<string>[] = [];

  /** Takes the docs oldest first. */
  constructor(docs: Iterable<T>) {
    this.#docs = [...docs];
  }

  add(doc: T): void {
    this.#docs.push(doc);
  }

  warm(budgetMs = Infinity): boolean {
    const end = performance.now() + budgetMs;
    for (const doc of this.#docs.slice(this.#terms.length)) {
      this.#terms.push(termsOf(`${doc.title} ${doc.body} ${doc.paths.join(" ")}`));
      if (performance.now() > end) break;
    }
    return this.#terms.length === this.#docs.length;
  }

  search(query: string, selection: Selection<T>): T[] {
    return this.#best(query, selection, 1e-9);
  }

  rank({ task = "", prompts = [], files = [] }: Interest, selection: Selection<T>): T[] {
    return this.#best([task, ...prompts, ...files].join(" "), selection, 0);
  }

  strongMatches(prompt: string, selection: Selection<T>): T[] {
    return this.#best(prompt, selection, 0.6);
  }

  similar(doc: Doc, { keep }: Pick<Selection<T>, "keep"> = {}): T | undefined {
    return this.#best(`${doc.title} ${doc.body}`, { limit: 1, keep }, 0.7)[0];
  }

  about(file: string): T[] {
    return this.#docs.filter((doc) => isAbout(doc.paths, file)).reverse();
  }

  #best(query: string, { limit, keep }: Selection<T>, floor: number): T[] {
    this.warm();
    const weights = [...termsOf(query)].map((term) => {
      const count = this.#terms.filter((terms) => terms.has(term)).length;
      return { term, weight: Math.log(1 + this.#docs.length / (count + 1)) };
    });
    const total = weights.reduce((sum, { weight }) => sum + weight, 0) || 1;
    return this.#docs
      .map((doc, at) => ({
        doc,
        share: weights.reduce((sum, { term, weight }) => sum + (this.#terms[at]?.has(term) ? weight : 0), 0) / total,
      }))
      .filter(({ doc, share }) => share >= floor && (keep?.(doc) ?? true))
      .reverse()
      .sort((a, b) => b.share - a.share)
      .slice(0, limit)
      .map(({ doc }) => doc);
  }
}
