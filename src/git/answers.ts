import { stampOf, statOf } from "../store/files.ts";

/**
 * What git has said. Starting git takes longer than a whole hook, so it is asked again only when its files change.
 * Instances belong to the process and not to a project: git is asked before any project is open, and about other
 * checkouts too. That is safe, since each question names its repository and each answer is checked against its stamp.
 */
export class Answers<T> {
  readonly #known = new Map<string, { stamp: string; answer: T }>();
  readonly #most: number;

  constructor(most = 1000) {
    this.#most = most;
  }

  /**
   * `stamp` stands for the files that the answer depends on. It is taken before git is asked, so that no change can slip
   * in between. Where `ask` gives undefined, the last answer stands and git is asked again next time.
   */
  get(question: string, stamp: string, ask: () => T): T;
  get(question: string, stamp: string, ask: () => T | undefined): T | undefined;
  get(question: string, stamp: string, ask: () => T | undefined): T | undefined {
    const known = this.#known.get(question);
    if (known?.stamp === stamp) return known.answer;
    const answer = ask();
    if (answer === undefined) return known?.answer;
    if (this.#known.size >= this.#most) this.#known.clear();
    this.#known.set(question, { stamp, answer });
    return answer;
  }

  /** It may be out of date. */
  last(question: string): T | undefined {
    return this.#known.get(question)?.answer;
  }
}

/** Changes whenever one of these files does. */
export function stampOfFiles(paths: readonly string[]): string {
  return paths.map((path) => stampOf(statOf(path))).join();
}
