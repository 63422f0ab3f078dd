import type { InsightEntry, Span, Unreadable } from "../format/entries.ts";
import { numberOfKey } from "../format/identity.ts";
import { redactEntry } from "../format/records.ts";
import type { Log, LogRead } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { lapsedNow } from "./lapse.ts";
import { pathsIn } from "./relevance/paths.ts";
import { type Doc, Ranker, type StoredRanker } from "./relevance/ranker.ts";

/** What a stored index knows of its insights, by their positions. Of thousands, a briefing parses two hundred. */
export interface UnparsedEntries {
  readonly ids: readonly string[];
  readonly keyNumbers: Float64Array;
  readonly endsOrLapses: Uint8Array;
  parse(at: number): InsightEntry;
}

/** A lasting process prepares only this many of the newest insights ahead. Older ones are seldom shown. */
export const PREPARED_INSIGHTS = 10_000;

const ENDING_KEYS = ["replaces", "retracts", "until"];
const ENDING_KEY = new RegExp(ENDING_KEYS.join("|"));

/** An insight as the ranker sees it. It may not be parsed yet: only `id`, `keyNumber` and `endsOrLapses` leave it so. */
export class InsightDoc implements Doc {
  #source: InsightEntry | UnparsedEntries;
  readonly #at: number;
  #paths: readonly string[] | undefined;

  constructor(source: InsightEntry | UnparsedEntries, at = 0) {
    this.#source = source;
    this.#at = at;
  }

  get entry(): InsightEntry {
    if ("parse" in this.#source) this.#source = this.#source.parse(this.#at);
    return this.#source;
  }

  get id(): string {
    return "parse" in this.#source ? (this.#source.ids[this.#at] as string) : this.#source.id;
  }

  get keyNumber(): number {
    return "parse" in this.#source ? (this.#source.keyNumbers[this.#at] as number) : numberOfKey(this.#source.key);
  }

  /** Whether it replaces or retracts another, or holds only for a while. */
  get endsOrLapses(): boolean {
    const source = this.#source;
    if ("parse" in source) return source.endsOrLapses[this.#at] === 1;
    return source.metaMayMatch(ENDING_KEY) && ENDING_KEYS.some((key) => key in source.meta);
  }

  get title(): string {
    return this.entry.title;
  }

  get body(): string {
    return this.entry.body;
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

/** The insights that a stored index covers. */
export interface Restored extends UnparsedEntries {
  readonly starts: number[];
  readonly ranker: StoredRanker;
}

/** Every insight, in memory and in file order, each once. Made anew when the file is rewritten. */
export class Catalog {
  /** Retractions and withdrawn insights too. */
  readonly docs: InsightDoc[];
  /** Where each of them starts in the file. */
  readonly starts: number[];
  /** How many of them the stored index covers, as far as this process knows. */
  storedDocs: number;
  /** By id, the entry that replaced or retracted it. */
  readonly endedBy = new Map<string, InsightEntry>();
  position: Position;
  readonly unreadable: readonly Unreadable[];
  /** As of the latest `catalogOf`. */
  hasLapsed: (entry: InsightEntry) => boolean = () => false;

  readonly #firstOfKind = new Map<unknown, InsightEntry>();
  readonly #keysOfLookAlikes = new Set<string>();
  /** These are not in `#firstOfKind`. */
  readonly #restored: Pick<Restored, "ids" | "keyNumbers"> | undefined;
  #restoredIds: Set<string> | undefined;
  #restoredKeys: Set<number> | undefined;
  #ranker: Ranker<InsightDoc> | undefined;
  #redacted = 0;
  #byId: Map<string, InsightDoc> | undefined;

  constructor({ position, unreadable }: Pick<LogRead<InsightEntry>, "position" | "unreadable">, restored?: Restored) {
    this.position = position;
    this.unreadable = unreadable;
    this.docs = restored?.ids.map((_, at) => new InsightDoc(restored, at)) ?? [];
    this.starts = restored?.starts ?? [];
    this.#ranker = restored && new Ranker(this.docs, restored.ranker);
    this.#restored = restored && { ids: restored.ids, keyNumbers: restored.keyNumbers };
    this.storedDocs = this.docs.length;
    restored?.endsOrLapses.forEach((flag, at) => {
      if (flag) this.#noteEndings(this.docs[at] as InsightDoc);
    });
  }

  static read(log: Log<InsightEntry>): Catalog {
    const reading = log.all();
    const catalog = new Catalog(reading);
    for (const entry of reading.entries) catalog.#add(entry, 0);
    return catalog;
  }

  /** Takes in what was appended. False if that is not enough, and a new catalog is needed. */
  follow(log: Log<InsightEntry>): boolean {
    const { entries, position, whole, unreadable } = log.since(this.position, { eager: true });
    // Text that is no entry is reported with its line in the whole file, and an introduction only while it is alone.
    const hasStrayText = unreadable.length > 0 || (this.docs.length === 0 && this.unreadable.length > 0);
    if (whole || (hasStrayText && position.size !== this.position.size)) return false;
    for (const entry of entries) this.#add(entry, this.position.resume);
    this.position = position;
    return true;
  }

  get ranker(): Ranker<InsightDoc> {
    this.#ranker ??= new Ranker(this.docs);
    return this.#ranker;
  }

  /** Indexes, and looks for secrets, for about this long. True when answers have neither left to do. */
  warm(budgetMs: number): boolean {
    const deadline = Date.now() + budgetMs;
    if (!this.ranker.warm(budgetMs)) return false;
    this.#redacted = Math.max(this.#redacted, this.docs.length - PREPARED_INSIGHTS);
    while (this.#redacted < this.docs.length && Date.now() < deadline) {
      redactEntry((this.docs[this.#redacted++] as InsightDoc).entry);
    }
    return this.#redacted === this.docs.length;
  }

  readonly isCurrent = (doc: InsightDoc): boolean =>
    (this.endedBy.size === 0 || !this.endedBy.has(doc.id)) &&
    !(doc.endsOrLapses && (doc.entry.retracts.length > 0 || this.hasLapsed(doc.entry)));

  find(id: string): InsightDoc | undefined {
    this.#byId ??= new Map(this.docs.map((doc) => [doc.id, doc]));
    return this.#byId.get(id);
  }

  /** `offset` is where the parsing began that gave the entry. */
  #add(entry: InsightEntry, offset: number): void {
    if (this.#isCopy(entry) || this.#isCopyOfRestored(entry)) return;
    const doc = new InsightDoc(entry);
    this.docs.push(doc);
    this.starts.push(offset + (entry as InsightEntry & Span).start);
    this.#ranker?.add(doc);
    this.#byId?.set(entry.id, doc);
    this.#noteEndings(doc);
  }

  #noteEndings(doc: InsightDoc): void {
    if (doc.endsOrLapses) for (const id of idsEndedBy(doc.entry)) this.endedBy.set(id, doc.entry);
  }

  #isCopyOfRestored(entry: InsightEntry): boolean {
    if (!this.#restored) return false;
    this.#restoredIds ??= new Set(this.#restored.ids);
    if (!this.#restoredIds.has(entry.id)) return false;
    this.#restoredKeys ??= new Set(this.#restored.keyNumbers);
    return this.#restoredKeys.has(numberOfKey(entry.key));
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

export class LoadedCatalog {
  catalog: Catalog | undefined;
}

/** Up to date. The first call reads the whole file, so short-lived processes go without where they can. */
export function catalogOf(project: Project): Catalog {
  const loaded = project.state(LoadedCatalog);
  if (!loaded.catalog?.follow(project.insights)) loaded.catalog = Catalog.read(project.insights);
  loaded.catalog.hasLapsed = lapsedNow(project.place);
  return loaded.catalog;
}

export function catalogIfLoaded(project: Project): Catalog | undefined {
  return project.state(LoadedCatalog).catalog && catalogOf(project);
}
