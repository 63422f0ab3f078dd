import type { StreamEntry } from "../format/entries.ts";
import { messageView } from "../insights/views.ts";
import type { EventKind, EventView } from "./api.ts";
import { withZone } from "./shown.ts";

/** From the least important to the most. */
const KINDS: readonly EventKind[] = ["message", "leave", "release", "join", "claim", "insight", "conflict"];

/** What the timeline needs to know of every event. */
export interface TimelineEvent {
  readonly name: string;
  readonly time: number;
  readonly importance: number;
  /** Reads and redacts the text, which is done only for those that are shown. */
  view(): EventView;
}

export function kindOf({ meta, message }: StreamEntry): EventKind {
  const isJoin = meta.kind === "resume" || (meta.kind === undefined && message.startsWith("Session joined."));
  return isJoin ? "join" : (KINDS.find((kind) => kind === meta.kind) ?? "message");
}

export function importanceOf(kind: EventKind): number {
  return KINDS.indexOf(kind);
}

export function eventView(entry: StreamEntry, session: string): EventView {
  const { id, m, at, insight } = messageView(entry);
  const kind = kindOf(entry);
  const announced = kind === "insight" && typeof insight === "string" ? insight : null;
  const message = announced ? m.replace(/^Insight: /, "") : m;
  return { id, session, kind, message, at: withZone(at), insight: announced };
}
