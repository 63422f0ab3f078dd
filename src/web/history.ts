import { authorOf } from "../format/author.ts";
import type { Entry, StreamEntry } from "../format/entries.ts";
import { harmless } from "../format/harmless.ts";
import { firstCopies } from "../format/sameness.ts";
import { redact } from "../format/secrets.ts";
import { messageView } from "../insights/views.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { EventKind, EventPage, EventView, Paging } from "./api.ts";

/** From the least important to the most. */
const KINDS: readonly EventKind[] = ["message", "leave", "release", "join", "claim", "insight", "conflict"];

/** A stream line with what the timeline needs of every one, worked out once. */
export interface Happening {
  readonly entry: StreamEntry;
  readonly name: string;
  /** An undated line takes the time of the one before it. */
  readonly time: number;
  readonly importance: number;
}

const shownNames = new Map<string, string>();

/** The writer's name exactly as the page has it. */
export function nameOf(entry: Entry): string {
  const author = authorOf(entry);
  const name = shownNames.get(author) ?? harmless(redact(author).text);
  shownNames.set(author, name);
  return name;
}

function importanceOf({ meta, message }: StreamEntry): number {
  const isJoin = meta.kind === "resume" || (meta.kind === undefined && message.startsWith("Session joined."));
  return Math.max(0, KINDS.indexOf(isJoin ? "join" : (meta.kind as EventKind)));
}

export function happeningOf(entry: StreamEntry, timeBefore = 0): Happening {
  return {
    entry,
    name: nameOf(entry),
    time: Date.parse(entry.at ?? "") || timeBefore,
    importance: importanceOf(entry),
  };
}

export function eventView({ entry, name, importance }: Happening): EventView {
  const { id, m, at, insight } = messageView(entry);
  const kind = KINDS[importance] ?? "message";
  const announced = kind === "insight" && typeof insight === "string" ? insight : null;
  return { id, session: name, kind, message: announced ? m.replace(/^Insight: /, "") : m, at, insight: announced };
}

/** The whole stream in memory. Only what is appended is read, unless the file is rewritten. */
export class History {
  readonly #log: Log<StreamEntry>;
  #isFirstCopy = firstCopies();
  readonly #byName = new Map<string, Happening[]>();
  #events: Happening[] = [];
  #position: Position | undefined;

  constructor(log: Log<StreamEntry>) {
    this.#log = log;
  }

  /** In file order. */
  events(): readonly Happening[] {
    const { entries, position, whole } = this.#log.since(this.#position);
    this.#position = position;
    if (whole) {
      this.#events = [];
      this.#isFirstCopy = firstCopies();
      this.#byName.clear();
    }
    for (const entry of entries) if (this.#isFirstCopy(entry)) this.#add(entry);
    return this.#events;
  }

  /** The newest first. */
  page({ session, offset, limit }: Paging): EventPage {
    const all = this.events();
    const events = session === undefined ? all : (this.#byName.get(session) ?? []);
    const end = Math.max(0, events.length - offset);
    return {
      stream: events
        .slice(Math.max(0, end - limit), end)
        .reverse()
        .map(eventView),
      total: events.length,
    };
  }

  #add(entry: StreamEntry): void {
    const event = happeningOf(entry, this.#events.at(-1)?.time);
    this.#events.push(event);
    if (!this.#byName.get(event.name)?.push(event)) this.#byName.set(event.name, [event]);
  }
}
