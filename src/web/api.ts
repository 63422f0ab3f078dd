/** What the server sends and the page reads. Types only, so that both bundles can import it. */

import type { ClaimView } from "../collisions/claims/current.ts";
import type { OverlapReport } from "../collisions/overlaps.ts";
import type { SessionOverview } from "../hub/overview.ts";
import type { Insight } from "../insights/views.ts";

export interface Paging {
  readonly session?: string | undefined;
  readonly offset: number;
  readonly limit: number;
}

export interface Overview {
  readonly project: string;
  /** The name under which the page writes. */
  readonly writer: string;
  readonly limits: { readonly title: number; readonly body: number };
  readonly sessions: readonly SessionOverview[];
  /** Whether anything was ever written. */
  readonly begun: boolean;
}

export interface InsightLink {
  readonly id: string;
  readonly title: string;
}

/** The insight's own writer is in none of these. */
export interface Receipts {
  readonly received: readonly string[];
  /** Live sessions that will get it as news. */
  readonly pending: readonly string[];
  /** Live sessions whose briefing had no room for it. */
  readonly leftOut: readonly string[];
}

export interface InsightView extends Insight, Receipts {
  /** Without those that the text merely names. */
  readonly givenPaths: readonly string[];
  readonly replaced: readonly InsightLink[];
  readonly replacedBy: InsightLink | null;
  readonly retracted: { readonly session: string; readonly reason: string } | null;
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

interface Lane {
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
  readonly claim: ClaimView | null;
  readonly conflicts: readonly { readonly sessions: readonly string[]; readonly text: string }[];
}

export interface FileGrid {
  readonly sessions: readonly string[];
  /** Conflicts first, then shared files, then claims. */
  readonly files: readonly FileRow[];
  /** Counts of files, also those past the end of the list. */
  readonly total: number;
  readonly conflicts: number;
  readonly skipped: OverlapReport["skipped"];
}
