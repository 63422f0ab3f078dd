import type { Span, StreamEntry } from "../format/entries.ts";
import { exactKeyOf } from "../format/identity.ts";
import { KeyMap } from "../format/key-map.ts";
import { firstCopies } from "../format/sameness.ts";
import { isLarge } from "../store/large.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import type { EventPage, EventView, Paging } from "./api.ts";
import { eventView, importanceOf, kindOf, type TimelineEvent } from "./events.ts";
import { type IndexedLine, LineIndex } from "./line-index.ts";
import { ShownNames, withZone } from "./shown.ts";

/** About 5,000 lines. */
const FIRST_BYTES = 1 << 20;
/** A few lines with wrong dates must not decide how far back the index reaches. */
const SAMPLE = 50;
/** The index is made anew each time that it reaches further back, so it does that in large steps. */
const GROWTH = 6;
/** More than the fullest timeline shows. */
const MOST_VIEWS = 20_000;
const MOST_IDS = 300_000;
/** In place of an id's first line, once the key of that is known. */
const COMPARED = -1;

/** An index of the stream's end, which reaches further back as the page asks for more. It follows what is appended. */
export class History {
  readonly #log: Log<StreamEntry>;
  readonly #names: ShownNames;
  /** By where their lines start. */
  readonly #views = new Map<number, EventView>();
  #lines = new LineIndex();
  /** By a hash of the id, where its first line is in the index. */
  #firstWithId = new KeyMap();
  #isFirstCopy = firstCopies();
  #position: Position | undefined;
  #lastBytes = FIRST_BYTES;
  #isWhole = false;

  constructor(project: Project) {
    this.#log = project.stream;
    this.#names = project.state(ShownNames);
  }

  /** The last in the file first: the latest few thousand, and at least all from `time` on. */
  *events(time = Infinity): Generator<TimelineEvent> {
    this.#reachBackUntil((lines) => {
      const first = Array.from({ length: SAMPLE }, (_, index) => lines.at(index));
      return first.filter((line) => line && line.time < time).length > SAMPLE / 2;
    });
    for (const line of this.#lines.newestFirst()) {
      yield { name: line.name, time: line.time, importance: line.importance, view: () => this.#viewOf(line) };
    }
  }

  /** Who wrote the latest few thousand lines. */
  latestWriters(): readonly string[] {
    this.#follow();
    return this.#lines.names;
  }

  /** The newest first. */
  page({ session, offset, limit }: Paging): EventPage {
    let [total, shown] = [0, [] as IndexedLine[]];
    this.#reachBackUntil((lines) => {
      [total, shown] = [0, []];
      for (const line of lines.newestFirst()) {
        if (session !== undefined && line.name !== session) continue;
        if (total >= offset && shown.length < limit) shown.push(line);
        total++;
      }
      return total > offset + limit;
    });
    return { stream: shown.map((line) => this.#viewOf(line)), total: this.#isWhole ? total : null };
  }

  #viewOf(line: IndexedLine): EventView {
    const view = this.#views.get(line.start) ?? eventView(this.#log.at(line), line.name);
    if (this.#views.size === MOST_VIEWS) this.#views.clear();
    this.#views.set(line.start, view);
    return view;
  }

  /** `isEnough` is asked of the index as it finally stands, too. */
  #reachBackUntil(isEnough: (lines: LineIndex) => boolean): void {
    this.#follow();
    while (!isEnough(this.#lines) && !this.#isWhole) this.#index(this.#lastBytes * GROWTH);
  }

  #follow(): void {
    const from = this.#position;
    const { entries, position, whole } = this.#log.since(from, { lastBytes: 0 });
    this.#position = position;
    if (whole || !from) this.#index(FIRST_BYTES);
    else {
      for (const entry of entries as (StreamEntry & Span)[]) {
        // The reading began at `resume`, and its spans count from there.
        this.#add({ entry, start: from.resume + entry.start, end: from.resume + entry.end });
      }
    }
  }

  #index(lastBytes: number): void {
    const position = this.#position;
    const size = position?.size ?? 0;
    // A step that covers much of the file would only be followed by one that reads it again.
    const bytes = isLarge(this.#log) && 3 * lastBytes < size ? lastBytes : Infinity;
    // If reading fails halfway, the next request starts afresh.
    this.#position = undefined;
    [this.#lines, this.#firstWithId, this.#isFirstCopy] = [new LineIndex(), new KeyMap(), firstCopies()];
    this.#views.clear();
    for (const line of this.#log.spans(bytes, size)) this.#add(line);
    // A merge, which can bring a line again, makes a new file. So the ids of very many lines are not worth their memory.
    if (this.#lines.length > MOST_IDS) this.#firstWithId = new KeyMap();
    [this.#position, this.#lastBytes, this.#isWhole] = [position, bytes, bytes === Infinity];
  }

  #add({ entry, start, end }: { entry: StreamEntry } & Span): void {
    const last = this.#lines.at(this.#lines.length - 1);
    // A last line without a line break is read again once it has one.
    if ((last && start <= last.start) || this.#isCopy(entry)) return;
    // An undated line takes the time of the one before it.
    const time = Date.parse(withZone(entry.at) ?? "") || (last?.time ?? 0);
    this.#lines.push({ name: this.#names.of(entry), time, importance: importanceOf(kindOf(entry)), start, end });
  }

  /** Keys would take most of the indexing's time, so only lines that share an id are compared by them. */
  #isCopy(entry: StreamEntry): boolean {
    if (entry.storedId === undefined) return false;
    const id = exactKeyOf([JSON.stringify(entry.storedId)]);
    const first = this.#firstWithId.get(id);
    this.#firstWithId.set(id, first === undefined ? this.#lines.length : COMPARED);
    if (first === undefined) return false;
    if (first !== COMPARED) this.#isFirstCopy(this.#log.at(this.#lines.at(first) as IndexedLine));
    return !this.#isFirstCopy(entry);
  }
}
