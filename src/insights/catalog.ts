import type { InsightEntry, Unreadable } from "../format/entries.ts";
import { redactEntry } from "../format/records.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { lapsedNow } from "./lapse.ts";
import { pathsIn } from "./relevance/paths.ts";
import { type Doc, Ranker } from "./relevance/ranker.ts";

/** An insight as the ranker sees it. */
export class InsightDoc implements Doc {
  readonly entry: InsightEntry;
  readonly title: string;
  readonly body: string;
  #paths: readonly string[] | undefined;

  constructor(entry: InsightEntry) {
    this.entry = entry;
    this.title = entry.title;
    this.body = entry.body;
  }

  get givenPaths(): readonly string[] {
    return this.entry.paths;
  }

  get writtenAt(): number | undefined {
    return this.entry.at ? Date.parse(this.entry.at) : undefined;
  }

  mayMatch(pattern: RegExp): boolean {
    return pattern.test(this.title) || pattern.test(this.body) || this.entry.metaMayMatch(pattern);
  }

  /** The stored paths, then those that the text names. */
  get paths(): readonly string[] {
    this.#paths ??= [...new Set([...this.entry.paths, ...pathsIn(`${this.title}\n${this.body}`)])];
    return this.#paths;
  }
}

export function idsEndedBy(entry: InsightEntry): readonly string[] {
  return [...entry.replaces, ...entry.retracts].filter((id) => id !== entry.id);
}

/** Every insight, in memory and in file order, each once. Made anew when the file is rewritten. */
export class Catalog {
  /** Retractions and withdrawn insights too. */
  readonly docs: InsightDoc[] = [];
  /** By id, the entry that replaced or retracted it. */
  readonly endedBy = new Map<string, InsightEntry>();
  position: Position;
  readonly unreadable: readonly Unreadable[];
  /** As of the latest `catalogOf`. */
  hasLapsed: (entry: InsightEntry) => boolean = () => false;

  readonly #firstOfKind = new Map<unknown, InsightEntry>();
  readonly #keysOfLookAlikes = new Set<string>();
  #ranker: Ranker<InsightDoc> | undefined;
  #redacted = 0;
  #byId: Map<string, InsightDoc> | undefined;

  constructor(log: Log<InsightEntry>) {
    const { entries, position, unreadable } = log.all();
    this.position = position;
    this.unreadable = unreadable;
    for (const entry of entries) this.#add(entry);
  }

  /** Takes in what was appended. False if that is not enough, and a new catalog is needed. */
  follow(log: Log<InsightEntry>): boolean {
    const { entries, position, whole, unreadable } = log.since(this.position, { eager: true });
    // Text that is no entry is reported with its line in the whole file, and an introduction only while it is alone.
    const hasStrayText = unreadable.length > 0 || (this.docs.length === 0 && this.unreadable.length > 0);
    if (whole || (hasStrayText && position.size !== this.position.size)) return false;
    this.position = position;
    for (const entry of entries) this.#add(entry);
    return true;
  }

  get ranker(): Ranker<InsightDoc> {
    this.#ranker ??= new Ranker(this.docs);
    return this.#ranker;
  }

  /** Indexes, and looks for secrets, for about this long. True when answers have neither left to do. */
  warm(budgetMs: number): boolean {
    const deadline = performance.now() + budgetMs;
    if (!this.ranker.warm(budgetMs)) return false;
    while (this.#redacted < this.docs.length && performance.now() < deadline) {
      redactEntry((this.docs[this.#redacted++] as InsightDoc).entry);
    }
    return this.#redacted === this.docs.length;
  }

  readonly isCurrent = ({ entry }: InsightDoc): boolean =>
    entry.retracts.length === 0 && (this.endedBy.size === 0 || !this.endedBy.has(entry.id)) && !this.hasLapsed(entry);

  find(id: string): InsightDoc | undefined {
    this.#byId ??= new Map(this.docs.map((doc) => [doc.entry.id, doc]));
    return this.#byId.get(id);
  }

  #add(entry: InsightEntry): void {
    if (this.#isCopy(entry)) return;
    const doc = new InsightDoc(entry);
    this.docs.push(doc);
    this.#ranker?.add(doc);
    this.#byId?.set(entry.id, doc);
    if (entry.metaMayMatch(/replaces|retracts/)) for (const id of idsEndedBy(entry)) this.endedBy.set(id, entry);
  }

  /** Keys take time to work out, so only entries that share an id or a title are compared by them. */
  #isCopy(entry: InsightEntry): boolean {
    const kind = entry.storedId ?? entry.title;
    const first = this.#firstOfKind.get(kind);
    if (!first) {
      this.#firstOfKind.set(kind, entry);
      return false;
    }
    const keys = this.#keysOfLookAlikes.add(first.key);
    if (keys.has(entry.key)) return true;
    keys.add(entry.key);
    return false;
  }
}

class LoadedCatalog {
  catalog: Catalog | undefined;
}

/** Up to date. The first call reads the whole file, so short-lived processes go without where they can. */
export function catalogOf(project: Project): Catalog {
  const loaded = project.state(LoadedCatalog);
  if (!loaded.catalog?.follow(project.insights)) loaded.catalog = new Catalog(project.insights);
  loaded.catalog.hasLapsed = lapsedNow(project.place);
  return loaded.catalog;
}

export function catalogIfLoaded(project: Project): Catalog | undefined {
  return project.state(LoadedCatalog).catalog && catalogOf(project);
}
