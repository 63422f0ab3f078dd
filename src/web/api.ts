/** What the server sends and the page reads. Types only, so that both bundles can import it. */

export type Presence = "active" | "idle" | "gone";

export interface SessionView {
  readonly name: string;
  readonly host: string;
  readonly machine: string | null;
  readonly branch: string | null;
  readonly task: string | null;
  readonly presence: Presence;
  readonly lastSeen: string;
  /** Null where it cannot be known, as for a session on another machine. */
  readonly unread: number | null;
  readonly claims: readonly string[];
}

export interface Overview {
  readonly project: string;
  /** The name under which the page writes. */
  readonly writer: string;
  readonly limits: { readonly title: number; readonly body: number };
  readonly sessions: readonly SessionView[];
  /** Whether anything was ever written. */
  readonly begun: boolean;
  /** Every name that has written, in order of first appearance. A name's place picks its colour. */
  readonly names: readonly string[];
}

export interface InsightLink {
  readonly id: string;
  readonly session: string;
  readonly title: string;
}

export interface InsightView {
  readonly id: string;
  readonly session: string;
  readonly title: string;
  readonly body: string;
  readonly at: string | null;
  readonly branch: string | null;
  readonly paths: readonly string[];
  readonly machine: string | null;
  readonly replaces: readonly InsightLink[];
  readonly replacedBy: InsightLink | null;
  readonly retracted: { readonly session: string; readonly reason: string } | null;
  /** The live sessions that have been given it, and those that have not. Its writer is in neither. */
  readonly received: readonly string[];
  readonly pending: readonly string[];
}

export interface InsightPage {
  readonly insights: readonly InsightView[];
  readonly total: number;
}

export type EventKind = "message" | "leave" | "join" | "release" | "claim" | "insight" | "conflict";

export interface EventView {
  readonly id: string;
  readonly session: string;
  readonly kind: EventKind;
  readonly message: string;
  readonly at: string | null;
  readonly machine: string | null;
  /** The id of the insight that this line announces. */
  readonly insight: string | null;
}

export interface EventPage {
  readonly stream: readonly EventView[];
  readonly total: number;
}

/** All that one session did within one column of the timeline. */
export interface Mark {
  readonly column: number;
  readonly count: number;
  /** The few that matter most, the most important first. */
  readonly events: readonly [EventView, ...EventView[]];
}

export interface Lane {
  readonly name: string;
  readonly marks: readonly Mark[];
}

export interface Timeline {
  /** Milliseconds since the epoch. */
  readonly from: number;
  readonly to: number;
  readonly columns: number;
  readonly lanes: readonly Lane[];
  /** How many further names wrote in this span. */
  readonly hidden: number;
}

export interface FileRow {
  readonly path: string;
  readonly changedBy: readonly string[];
  readonly claimedBy: readonly string[];
  readonly conflicts: readonly { readonly sessions: readonly string[]; readonly lines: string }[];
}

export interface FileGrid {
  readonly sessions: readonly string[];
  /** Conflicts first, then shared files. */
  readonly files: readonly FileRow[];
  readonly total: number;
}
