import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { insightFormat } from "../src/format/insights.ts";
import { InsightRecord } from "../src/format/records.ts";
import { localTime } from "../src/format/time.ts";
import { Khala, type Writer } from "../src/index.ts";
import { catalogOf } from "../src/insights/catalog.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import type { Corpus } from "./corpus.ts";

const LINES_PER_INSIGHT = 10;
const MONTH_MS = 30 * 24 * 60 * 60_000;
const BATCH = 5000;
/** What every briefing on a site has, and no other answer. */
export const BRIEFING = /more insights are left out|More insights, titles only/;
/** Files that no insight is about. */
export const NOTES = Array.from({ length: 40 }, (_, number) => `jottings/page-${number}.txt`);

/** A git project in a sandbox, with a month of insights, ten stream lines for each, and a sibling session. */
export class Site {
  readonly box = new Sandbox();
  readonly cwd = this.box.repo("project", Object.fromEntries(NOTES.map((path) => [path, `This is ${path}\n`])));
  readonly khala = new Khala(this.cwd);
  readonly corpus: Corpus;
  readonly size: number;
  readonly sibling: Writer;
  #sessions = 2;

  constructor(corpus: Corpus, size: number) {
    this.corpus = corpus;
    this.size = size;
    this.khala.as("founder").log("The project begins");
    for (let first = 0; first < size; first += BATCH) this.#fill(first, Math.min(size, first + BATCH));
    this.sibling = this.khala.as(this.khala.join("sibling", corpus.message(0)).session);
  }

  /** The heading of this site's figures. */
  get label(): string {
    return `${this.size.toLocaleString("en")} × ${this.#sessions}`;
  }

  /** Whether measuring has made the store much larger than its size says. */
  get isWorn(): boolean {
    return catalogOf(this.khala.project).docs.length > 1.1 * this.size;
  }

  /** Lets sessions join until, with the one that is measured, so many are live. */
  populate(sessions: number): void {
    for (; this.#sessions < sessions; this.#sessions++) {
      this.khala.join(`worker-${this.#sessions}`, this.corpus.message(this.#sessions));
    }
  }

  /** The sibling shares an insight. Returns its id. */
  makeNews(): string {
    return this.sibling.share(this.corpus.fresh()).id;
  }

  /** Writes the stored format itself: a million calls to the library would take minutes. */
  #fill(first: number, end: number): void {
    const [blocks, lines]: [string[], string[]] = [[], []];
    const idOf = (kind: string, number: number): string => kind + number.toString(36).padStart(7, "0");
    for (let number = first; number < end; number++) {
      const { title, body, paths } = this.corpus.insight(number);
      const at = localTime(new Date(Date.now() - (MONTH_MS * (this.size - number)) / this.size));
      const session = `past-${number % 20}`;
      const meta = { id: idOf("i", number), at, branch: "main", paths };
      blocks.push(insightFormat.serialize(new InsightRecord(at.slice(11, 16), session, title, body, meta)));
      for (let line = number * LINES_PER_INSIGHT; line < (number + 1) * LINES_PER_INSIGHT; line++) {
        const entry = { t: at.slice(0, 16), s: session, m: this.corpus.message(line), id: idOf("m", line), at };
        lines.push(`${JSON.stringify(entry)}\n`);
      }
    }
    appendFileSync(join(this.khala.folder, "insights.md"), blocks.join(""));
    appendFileSync(join(this.khala.folder, "stream.jsonl"), lines.join(""));
  }
}

export async function withSite<T>(corpus: Corpus, size: number, use: (site: Site) => Promise<T>): Promise<T> {
  const site = new Site(corpus, size);
  try {
    return await use(site);
  } finally {
    site.box.remove();
  }
}
