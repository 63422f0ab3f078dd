import type { Entry, InsightEntry, StreamEntry } from "../format/entries.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { type Insight, insightView, type Message, messageView } from "./views.ts";

export type FeedEvent =
  (Message & { readonly event: "message"; readonly session: string }) | (Insight & { readonly event: "insight" });

/** Gives each entry of one file once, whatever is done to the file. */
class Follower<T extends Entry> {
  readonly #log: Log<T>;
  readonly #seen = new Set<string>();
  readonly #lastBytes: number;
  #position: Position | undefined;
  #hasSkipped = false;

  constructor(log: Log<T>, lastBytes: number) {
    this.#log = log;
    this.#lastBytes = lastBytes;
  }

  next(): T[] {
    const { entries: read, position, whole } = this.#log.since(this.#position, { lastBytes: this.#lastBytes });
    // A rewrite can bring older entries into view, which were skipped and are not new.
    const firstSeen = whole && this.#hasSkipped ? read.findIndex(({ key }) => this.#seen.has(key)) : 0;
    const entries = read.slice(Math.max(0, firstSeen));
    this.#hasSkipped ||= whole && position.size > this.#lastBytes;
    this.#position = position;
    return entries.filter((entry) => {
      const isNew = !this.#seen.has(entry.key);
      this.#seen.add(entry.key);
      // A writer by hand may well append the same words twice in a minute.
      return isNew || (!whole && entry.meta.id === undefined);
    });
  }
}

/** Both files as one series, in which an insight takes the place of the stream line that announces it. */
export class Feed {
  readonly #stream: Follower<StreamEntry>;
  readonly #insights: Follower<InsightEntry>;
  #hasBegun = false;

  /** Only `lastBytes` at the end of each file are read at first, and after a rewrite. */
  constructor(project: Project, lastBytes: number) {
    this.#stream = new Follower(project.stream, lastBytes);
    this.#insights = new Follower(project.insights, lastBytes);
  }

  /** What is new since the last call. The first call gives what is there already. */
  next(): (StreamEntry | InsightEntry)[] {
    // An insight is written before its line, so in this order no line is read without its insight.
    const lines = this.#stream.next();
    const insights = new Set(this.#insights.next());
    const byId = new Map([...insights].map((entry) => [entry.id, entry]));
    const series = lines.flatMap((line): (StreamEntry | InsightEntry)[] => {
      if (line.meta.kind !== "insight") return [line];
      const insight = byId.get(`${line.meta.insight}`);
      return insight && insights.delete(insight) ? [insight] : [];
    });
    // Nothing says where an unannounced insight belongs. Old ones must not pass for the latest events.
    const all = this.#hasBegun ? [...series, ...insights] : [...insights, ...series];
    this.#hasBegun = true;
    return all;
  }
}

export function feedEvent(entry: StreamEntry | InsightEntry): FeedEvent {
  if ("title" in entry) return { ...insightView(entry), event: "insight" };
  const message = messageView(entry);
  const session = typeof message.machine === "string" ? `${message.s}@${message.machine}` : message.s;
  return { ...message, session, event: "message" };
}
