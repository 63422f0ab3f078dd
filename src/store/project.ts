import { join } from "node:path";
import type { Entry, InsightEntry, StreamEntry } from "../format/entries.ts";
import { insightFormat } from "../format/insights.ts";
import { streamFormat } from "../format/stream.ts";
import { Log } from "./log.ts";
import { checkStore, type Place } from "./place.ts";

/** Called after each append by this process. It must not throw: the entries are already stored. */
export type AppendListener = (log: Log<Entry>, entries: readonly Entry[]) => void;

/** One store, and what this process holds in memory about it. Opening it reads and writes no entry. */
export class Project {
  /** Its `checkout` is where the project was opened. Each session has a place of its own. */
  readonly place: Place;
  readonly insights: Log<InsightEntry>;
  readonly stream: Log<StreamEntry>;
  readonly appendListeners = new Set<AppendListener>();
  readonly #states = new Map<unknown, unknown>();

  constructor(place: Place) {
    checkStore(place);
    this.place = place;
    this.insights = new Log(join(place.store, "insights.md"), insightFormat);
    this.stream = new Log(join(place.store, "stream.jsonl"), streamFormat);
  }

  /** A feature's state for this project: the one instance of its class, made on first use. */
  state<T>(Kind: new (project: Project) => T): T {
    if (!this.#states.has(Kind)) this.#states.set(Kind, new Kind(this));
    return this.#states.get(Kind) as T;
  }
}
