import { asField, type Commit, readHistory } from "./history.ts";

const SHORTEST_BODY = 120;

/** Any number of insights, queries and messages, made from real commits. */
export class Corpus {
  readonly commits: Commit[];
  #drawn = 0;

  constructor(repositories: readonly string[]) {
    this.commits = repositories.flatMap(readHistory).map(({ title, body, paths }) => ({
      title: asField(title, "title"),
      body: body && asField(body, "body"),
      paths,
    }));
  }

  /** Past the end of the history, titles come again with other bodies, in other folders. */
  insight(number: number): Commit {
    const { title, body: own, paths } = this.#commit(number);
    const round = Math.floor(number / this.commits.length);
    let body = round === 0 ? own : "";
    for (let step = 1; body.length < SHORTEST_BODY; step++) {
      const other = this.#commit(number + step + round * 31);
      body += ` ${other.body || `${other.title}.`}`;
    }
    return { title, body: body.trim(), paths: paths.map((path) => (round === 0 ? path : `part-${round}/${path}`)) };
  }

  message(number: number): string {
    return this.#commit(number).title;
  }

  /** An insight in words that no store holds yet. It may be close to one that a store does hold. */
  fresh(): Commit {
    return this.#draw(0, this.commits.length);
  }

  /** The same from a commit that a store of this size lacks, as far as the histories have one. */
  unlike(size: number): Commit {
    return size < this.commits.length ? this.#draw(size, this.commits.length) : this.fresh();
  }

  /** The same from a commit that a store of this size has. */
  like(size: number): Commit {
    return this.#draw(0, Math.min(size, this.commits.length));
  }

  /** Three words of a title. */
  query(): string {
    const { title } = this.fresh();
    return (title.match(/\p{L}{3,}/gu) ?? ["release"]).slice(-3).join(" ");
  }

  #draw(from: number, to: number): Commit {
    const insight = this.insight(from + ((++this.#drawn * 7919) % (to - from)));
    return { ...insight, body: `${insight.body} (${this.#drawn})` };
  }

  #commit(number: number): Commit {
    return this.commits[number % this.commits.length] as Commit;
  }
}
