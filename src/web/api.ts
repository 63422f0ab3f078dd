/** What the server sends and the page reads. Types only, so that both bundles can import it. */

import type { ClaimView } from "../collisions/claims/current.ts";
import type { LineRange } from "../collisions/compare/regions.ts";
import type { OverlapReport } from "../collisions/find-overlaps.ts";
import type { Need } from "../hub/digest/needs.ts";
import type { SessionOverview } from "../hub/overview.ts";
import type { Review, ReviewedInsight } from "../insights/doubts/review.ts";
import type { Insight } from "../insights/views.ts";

export interface Paging {
  readonly session?: string | undefined;
  readonly offset: number;
  readonly limit: number;
}

export interface Overview {
  readonly project: string;
  /** Tells projects apart in the browser's storage, which all dashboards on one port share. */
  readonly key: string;
  /** The name under which the page writes. */
  readonly writer: string;
  readonly limits: { readonly title: number; readonly body: number };
  readonly sessions: readonly SessionOverview[];
  /** Whether anything was ever written. */
  readonly begun: boolean;
  /** Whether any session has ever joined. */
  readonly hasJoined: boolean;
  /** Whether one of the two files is smaller than it was earlier in this run, or far smaller than its backup. */
  readonly hasShrunk: boolean;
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
  /** Null when only the end of a large file was read. More pages follow. */
  readonly total: number | null;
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
  /** Null when only the end of a large file was read. More pages follow. */
  readonly total: number | null;
}

/** All that one session did within one column of the timeline. */
export interface TimelineMark {
  readonly column: number;
  readonly count: number;
  /** The few that matter most, the most important first. */
  readonly events: readonly [EventView, ...EventView[]];
}

interface Lane {
  readonly name: string;
  readonly marks: readonly TimelineMark[];
}

export interface Timeline {
  /** Milliseconds since the epoch. */
  readonly from: number;
  readonly to: number;
  readonly columns: number;
  readonly lanes: readonly Lane[];
  /** How many further names wrote in this span, or have lately gone. */
  readonly hidden: number;
}

export interface FileRow {
  readonly path: string;
  readonly changedBy: readonly string[];
  readonly claim: ClaimView | null;
  readonly conflicts: readonly { readonly sessions: readonly string[]; readonly text: string }[];
}

/** The open conflicts that a session is part of. */
export interface SessionConflicts {
  readonly session: string;
  readonly count: number;
  /** One for each of the first few. */
  readonly lines: readonly string[];
}

export interface FileGrid {
  readonly sessions: readonly string[];
  /** Conflicts first, then shared files, then claims. */
  readonly files: readonly FileRow[];
  /** Counts of files, also those past the end of the list. */
  readonly total: number;
  readonly conflicts: number;
  readonly bySession: readonly SessionConflicts[];
  readonly skipped: OverlapReport["skipped"];
}

/** Two sides that meet in one file. */
export interface ConflictView {
  readonly path: string;
  readonly sessions: readonly string[];
  /** What each side does there, with every place. */
  readonly text: string;
  readonly resolved: boolean;
  /** Who is to resolve it. */
  readonly resolver: string | null;
  /** The resolver has the merged copy open. */
  readonly isResolving: boolean;
  /** The sessions that have not committed their side of it. */
  readonly uncommitted: readonly string[];
  readonly commands: readonly string[];
  /** Names it in `/api/conflicts/ID`. */
  readonly id: string;
  /** Changes whenever its code may have. */
  readonly version: string;
}

export interface Needs {
  /** Open ones first. At most 100. */
  readonly conflicts: readonly ConflictView[];
  readonly moreConflicts: number;
  /** How many are not resolved, also past the end of the list. */
  readonly openConflicts: number;
  /** All that is no conflict, the most urgent first. */
  readonly needs: readonly Need[];
  /** Git has yet to compare some work, so an empty list says nothing. */
  readonly isChecking: boolean;
}

/** Parts of one file, redacted. */
export interface Excerpt {
  readonly path: string;
  /** The lines that matter. The passages have a little around them. */
  readonly marked: readonly LineRange[];
  readonly passages: readonly { readonly first: number; readonly lines: readonly string[] }[];
  /** Why some or all of it is not shown. */
  readonly note: string | null;
}

export interface ConflictCode {
  readonly sides: readonly (Excerpt & { readonly name: string })[];
  readonly resolution: { readonly by: string; readonly at: string; readonly files: readonly Excerpt[] } | null;
}

export interface ReviewItem extends ReviewedInsight {
  /** A reason to offer for retracting it. */
  readonly withdrawal: string;
}

export interface ReviewPage extends Review {
  /** The oldest 50 of `total`. */
  readonly insights: readonly ReviewItem[];
  readonly total: number;
  readonly candidates: readonly ReviewItem[];
}
