import { stampOf, statOf } from "../store/files.ts";
import { type Answer, storeAnswer, storedAnswer } from "./stored-answers.ts";

/**
 * What git has said. Starting git takes longer than a whole hook, so it is asked again only when its files change.
 * Instances belong to the process and not to a project: git is asked before any project is open, and about other
 * checkouts too. That is safe, since each question names its repository and each answer is checked against its stamp.
 */
export class Answers<T> {
  readonly #known = new Map<string, Answer<T>>();
  readonly #most: number;

  constructor(most = 1000) {
    this.#most = most;
  }

  /**
   * `stamp` stands for the files that the answer depends on. It is taken before git is asked, so that no change can slip
   * in between. Where `ask` gives undefined, the last answer stands and git is asked again next time.
   * With `common`, git's common folder, the answer is JSON and is shared with the project's other processes.
   * Null is not shared, since it may mean only that git failed in this one.
   */
  get(question: string, stamp: string, ask: () => T, common?: string): T;
  get(question: string, stamp: string, ask: () => T | undefined, common?: string): T | undefined;
  get(question: string, stamp: string, ask: () => T | undefined, common?: string): T | undefined {
    const known = this.#latest(question, common);
    if (known?.stamp === stamp) return known.answer;
    const answer = ask();
    if (answer === undefined) return known?.answer;
    this.#remember(question, { stamp, answer });
    if (common && answer !== null) storeAnswer(common, question, { stamp, answer });
    return answer;
  }

  /** It may be out of date. */
  last(question: string, common?: string): T | undefined {
    return this.#latest(question, common)?.answer;
  }

  #latest(question: string, common: string | undefined): Answer<T> | undefined {
    const stored = common && !this.#known.has(question) ? storedAnswer<T>(common, question) : undefined;
    if (stored) this.#remember(question, stored);
    return this.#known.get(question);
  }

  #remember(question: string, answer: Answer<T>): void {
    if (this.#known.size >= this.#most) this.#known.clear();
    this.#known.set(question, answer);
  }
}

/** Changes whenever one of these files does. */
export function stampOfFiles(paths: readonly string[]): string {
  return paths.map((path) => stampOf(statOf(path))).join();
}
