import { KhalaError } from "../errors.ts";
import type { Span, StreamEntry } from "../format/entries.ts";
import { firstCopies } from "../format/sameness.ts";
import { readRange } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import type { EventPage, EventView, Paging } from "./api.ts";
import { eventView, importanceOf, kindOf, type TimelineEvent } from "./events.ts";
import { isLarge } from "./large.ts";
import { ShownNames, withZone } from "./shown.ts";

/** About 5,000 lines. */
const FIRST_BYTES = 1 << 20;
/** A few lines with wrong dates must not decide how far back the index reaches. */
const SAMPLE = 50;
/** The index is made anew each time that it reaches further back, so it does that in large steps. */
const GROWTH = 12;

/** Where a stream line is, without its text, so that a million fit in memory. */
class IndexedLine implements TimelineEvent {
  readonly name: string;
  readonly importance: number;
  readonly start: number;
  readonly #end: number;
  readonly #log: Log<StreamEntry>;
  /** An undated line takes the time of the one before it. */
  readonly time: number;
  #view: EventView | undefined;

  constructor(log: Log<StreamEntry>, line: { entry: StreamEntry } & Span, name: string, timeBefore = 0) {
    const { at } = line.entry;
    this.name = name;
    this.importance = importanceOf(kindOf(line.entry));
    this.start = line.start;
    this.#end = line.end;
    this.#log = log;
    this.time = Date.parse(withZone(at) ?? "") || timeBefore;
  }

  view(): EventView {
    if (this.#view) return this.#view;
    const { entries, unfinished } = this.#log.format.parse(readRange(this.#log.path, this.start, this.#end));
    const entry = entries[0] ?? unfinished?.entry;
    if (!entry) throw new KhalaError("unavailable", `${this.#log.path} changed while it was read. Ask again.`);
    this.#view = eventView(entry, this.name);
    return this.#view;
  }
}

/** An index of the stream's end, which reaches further back as the page asks for more. It follows what is appended. */
export class History {
  readonly #log: Log<StreamEntry>;
  readonly #names: ShownNames;
  #lines: IndexedLine[] = [];
  #isFirstCopy = firstCopies();
  #position: Position | undefined;
  #lastBytes = FIRST_BYTES;
  #isWhole = false;

  constructor(project: Project) {
    this.#log = project.stream;
    this.#names = project.state(ShownNames);
  }

  /** In file order: the latest few thousand, and at least all from `time` on. */
  events(time = Infinity): readonly TimelineEvent[] {
    return this.#reachBackUntil(
      () => this.#lines.slice(0, SAMPLE).filter((line) => line.time < time).length > SAMPLE / 2,
    );
  }

  /** In file order: at least this many, if there are. */
  latest(count: number): readonly TimelineEvent[] {
    return this.#reachBackUntil(() => this.#lines.length >= count);
  }

  /** The newest first. */
  page({ session, offset, limit }: Paging): EventPage {
    const wanted = (): IndexedLine[] =>
      session === undefined ? this.#lines : this.#lines.filter(({ name }) => name === session);
    this.#reachBackUntil(() => wanted().length > offset + limit);
    const events = wanted();
    const end = Math.max(0, events.length - offset);
    const shown = events.slice(Math.max(0, end - limit), end).reverse();
    return { stream: shown.map((event) => event.view()), total: this.#isWhole ? events.length : null };
  }

  #reachBackUntil(isEnough: () => boolean): readonly TimelineEvent[] {
    this.#follow();
    while (!this.#isWhole && !isEnough()) this.#index(this.#lastBytes * GROWTH);
    return this.#lines;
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
    const size = this.#position?.size ?? 0;
    const [position, bytes] = [this.#position, isLarge(this.#log) ? lastBytes : Infinity];
    // If reading fails halfway, the next request starts afresh.
    [this.#position, this.#lines, this.#isFirstCopy] = [undefined, [], firstCopies()];
    for (const line of this.#log.spans(bytes, size)) this.#add(line);
    [this.#position, this.#lastBytes, this.#isWhole] = [position, bytes, bytes >= size];
  }

  #add(line: { entry: StreamEntry } & Span): void {
    const last = this.#lines.at(-1);
    // A last line without a line break is read again once it has one.
    if ((last && line.start <= last.start) || !this.#isFirstCopy(line.entry)) return;
    this.#lines.push(new IndexedLine(this.#log, line, this.#names.of(line.entry), last?.time));
  }
}
