import { join } from "node:path";
import type { InsightEntry, StreamEntry } from "../format/entries.ts";
import { insightFormat } from "../format/insights.ts";
import { streamFormat } from "../format/stream.ts";
import { Log } from "../store/log.ts";
import { Names } from "../store/names.ts";
import { checkStore, type Place } from "../store/place.ts";
import { Roster } from "../store/roster.ts";
import { Catalog } from "./catalog.ts";

/** One store and its state. Opening it reads and writes no entry. */
export class Project {
  /** Its `checkout` is where the project was opened. Each session has a place of its own. */
  readonly place: Place;
  readonly insights: Log<InsightEntry>;
  readonly stream: Log<StreamEntry>;
  readonly roster: Roster;
  readonly names: Names;
  #catalog: Catalog | undefined;

  constructor(place: Place) {
    checkStore(place);
    this.place = place;
    this.insights = new Log(join(place.store, "insights.md"), insightFormat);
    this.stream = new Log(join(place.store, "stream.jsonl"), streamFormat);
    this.roster = new Roster(place.state);
    this.names = new Names(place.state, this.roster);
  }

  /** Up to date. The first call reads the whole file, so short-lived processes go without where they can. */
  catalog(): Catalog {
    if (!this.#catalog?.follow(this.insights)) this.#catalog = new Catalog(this.insights);
    return this.#catalog;
  }

  catalogIfLoaded(): Catalog | undefined {
    return this.#catalog && this.catalog();
  }
}
